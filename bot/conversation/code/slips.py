"""The classic slips. Most are patterns in slips.toml; signs and order need rules.py."""

import ast
import re
from collections.abc import Iterator, Sequence
from typing import Any

from bot.conversation.code.finding import Finding
from bot.conversation.code.formulas import Formula, Step
from bot.conversation.code.patterns import Parts, has_role, match, table
from bot.conversation.code.rules import RULES


def find(steps: Sequence[Step], message: str) -> list[Finding]:
    """Each kind of slip once, in the order of their lines. What is seen to be right has no fix."""
    found: dict[str, Finding] = {}
    slips = {name: slip for name, slip in table("slips").items() if _fits(slip, message)}
    for step in steps:
        seen = [each for rule in RULES for each in rule(step, steps)]
        for name, slip in slips.items():
            seen += [(name, parts) for parts in _by_pattern(slip, step, steps)]
        for name, parts in seen:
            slip = slips.get(name)
            if slip and name not in found and _is_for(slip, step):
                shown = {key: _shown(part) for key, part in parts.items()}
                found[name] = Finding.of(name, slip, shown, step.statement.text)
    return list(found.values())


def _fits(slip: dict[str, Any], message: str) -> bool:
    unless = "unless" in slip and re.search(slip["unless"], message, re.I)
    return not unless and bool(re.search(slip.get("when", ""), message, re.I))


def _is_for(slip: dict[str, Any], step: Step) -> bool:
    return bool(re.search(slip.get("target", ""), str(step.target), re.I))


def _shown(part: Formula) -> str:
    """In brackets where a fix would otherwise change its meaning."""
    return f"({part})" if isinstance(part.tree, ast.BinOp) else str(part)


def _by_pattern(slip: dict[str, Any], step: Step, steps: Sequence[Step]) -> Iterator[Parts]:
    def anywhere(key: str, parts: Parts) -> bool:
        return any(True for each in steps for _ in _search(slip.get(key, ()), each, parts))

    whole = (match(pattern, step.formula) for pattern in slip.get("whole", ()))
    found = [p for p in [*whole, *_search(slip.get("find", ()), step, {})] if p is not None]
    if "label" in slip:
        labels = [each.formula for each in steps if found and has_role(each.target, "Y")]
        labels = [each.args[0] if each.op == "values" and each.args else each for each in labels]
        found = [both for p in found for y in labels if (both := match(slip["label"], y, p))]
    for parts in found[:1]:
        if ("also" not in slip or anywhere("also", parts)) and not anywhere("without", parts):
            yield parts


def _search(patterns: Sequence[str], step: Step, parts: Parts) -> Iterator[Parts]:
    for node in step.formula.walk(into_variables=False) if patterns else ():
        for pattern in patterns if not node.name else ():
            if (found := match(pattern, node, parts)) is not None:
                yield found
