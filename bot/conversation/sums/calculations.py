"""Questions that are really sums: `sigmoid(0)?`, `TP=8 FP=2, what's the precision`."""

import re
from dataclasses import dataclass

from bot.arithmetic import read_values
from bot.errors import UserError
from bot.text import code, exact, number

_NUMBER = r"-?(?:\d+(?:\.\d+)?|\.\d+)%?"
_OPENING = re.compile(
    r"^(?:(?:so|ok|hey|pls|please|can you|what'?s|what|wat|how much|is|does|do i get for|the"
    r"|value of|calculate|compute|work out)\b[ ,]*)*"
)
_CLOSING = re.compile(r"(?:[ ,?=!]|\b(?:pls|please|is|what|equal|equals|give|again|exactly)\b)*$")
_CALL = re.compile(
    r"(sigmoid|σ|logit|log.?odds)\s*(?:of|at|for|when|if)?\s*(?:[zxp]\s*(?:=|is))?(.+)"
)
_PREDICTED = re.compile(
    rf"\b(?:p|h|pred\w*|prob\w*|output\w*|says?)\s*(?:=|is|of|was)?\s*({_NUMBER})"
)
_TRUE_CLASS = re.compile(
    r"\b(?:y|label|target|class|truth|actual)\s*(?:=|is|of|was)?\s*([01])(?!\.?\d)"
)
_COUNTS = {"tp": "true pos", "fp": "false pos", "fn": "false neg", "tn": "true neg"}
_SYMBOLS = {"weight": "w", "bias": "b", "gradient": "slope", "lr": "rate", "alpha": "rate"}
_RATIOS = {
    "precision": (("tp",), ("tp", "fp")),
    "recall": (("tp",), ("tp", "fn")),
    "specificity": (("tn",), ("tn", "fp")),
    "accuracy": (("tp", "tn"), ("tp", "tn", "fp", "fn")),
    "f1": (("tp", "tp"), ("tp", "tp", "fp", "fn")),
}


@dataclass(frozen=True, slots=True)
class WorkedAnswer:
    text: str
    values: dict[str, float]


def as_command(question: str) -> tuple[str, str] | None:
    """The name and the text of the command that works the question out, if there is one."""
    text = _core(question)
    if (call := _CALL.fullmatch(text)) and _is_arithmetic(call[2]):
        return "logit" if call[1].startswith("log") else "sigmoid", call[2].strip()
    p, y = _PREDICTED.search(text), _TRUE_CLASS.search(text)
    if p and y and re.search(r"\b(loss|entropy)\b", text) and not re.search("squared|why", text):
        return "loss", f"{p[1]} {y[1]}"
    return None


def work_out(question: str) -> WorkedAnswer | None:
    """Plain arithmetic, the metrics of a confusion matrix, an update, or a weighted sum."""
    text = _core(question)
    if _is_arithmetic(text) and len(values := read_values(text)) == 1 and values[0].is_sum:
        (result,) = values
        return WorkedAnswer(
            f"{code(f'{result.typed} = {number(result.value)}')}.", {"value": result.value}
        )
    return _from_counts(text) or _f1(text) or _with_weights(text)


def _core(question: str) -> str:
    return _CLOSING.sub("", _OPENING.sub("", question.lower().replace("−", "-").strip()))


def _is_arithmetic(text: str) -> bool:
    try:
        return bool(read_values(text))
    except UserError:
        return False


def _from_counts(text: str) -> WorkedAnswer | None:
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)
    for short, long in _COUNTS.items():
        text = re.sub(rf"\b{long}\w*", short, text)
    names = re.findall(r"\b(?:tp|fp|fn|tn)(?=s?\b|\d)", text)
    after = re.findall(r"\b(tp|fp|fn|tn)s?\s*(?:=|:|is|are)?\s*(\d{1,12})\b(?!\.\d)", text)
    before = [
        (name, n) for n, name in re.findall(r"(?<![\w.])(\d{1,12})\s*(tp|fp|fn|tn)s?\b", text)
    ]
    readings = [pairs for pairs in (after, before) if len(dict(pairs)) == len(names)]
    if len(readings) != 1:
        return None
    counts = {name: int(n) for name, n in readings[0]}
    asked = [name for name in _RATIOS if name in text.replace("sensitivity", "recall")]
    rows: list[str] = []
    values: dict[str, float] = {}
    for name in asked or _RATIOS:
        top, bottom = _RATIOS[name]
        if counts.keys() >= set(bottom):
            above, below = (sum(counts[each] for each in part) for part in (top, bottom))
            result = f"= {number(above / below)}" if below else "(undefined)"
            rows.append(code(f"{name} = {_terms(top)}/{_terms(bottom)} = {above}/{below} {result}"))
            values |= {name: above / below} if below else {}
    return WorkedAnswer(f"{', '.join(rows)}.", values) if rows else None


def _terms(names: tuple[str, ...]) -> str:
    terms = " + ".join(names).upper().replace("TP + TP", "2·TP")
    return f"({terms})" if "+" in terms else terms


def _f1(text: str) -> WorkedAnswer | None:
    given = dict(re.findall(rf"\b(precision|recall)\s*(?:=|:|is|of)?\s*({_NUMBER})", text))
    if len(given) < 2 or not re.search(r"\bf1\b(?!\s*(?:score)?\s*(?:=|is)?\s*\.?\d)", text):
        return None
    p, r = (read_values(given[name])[0].value for name in ("precision", "recall"))
    if not (0 < p <= 1 and 0 < r <= 1):
        return None
    f1, a, b = 2 * p * r / (p + r), exact(p), exact(r)
    return WorkedAnswer(
        f"{code(f'F1 = 2PR/(P + R) = 2·{a}·{b}/({a} + {b}) = {number(f1)}')}.", {"f1": f1}
    )


def _with_weights(text: str) -> WorkedAnswer | None:
    """One update or one prediction, when the question's three numbers are all named."""
    pairs = re.findall(
        rf"\b(w|weight|b|bias|x|gradient|slope|rate|lr|alpha)\s*(?:=|is|of)?\s*({_NUMBER})", text
    )
    if len(re.findall(_NUMBER, text)) != 3 or any(len(typed) > 20 for _, typed in pairs):
        return None
    given = {_SYMBOLS.get(name, name): read_values(typed)[0].value for name, typed in pairs}
    shown = {name: f"({exact(v)})" if v < 0 else exact(v) for name, v in given.items()}
    if given.keys() == {"w", "slope", "rate"}:
        new = given["w"] - given["rate"] * given["slope"]
        working = "new w = w - rate × slope = {w} - {rate} × {slope}".format(**shown)
        return WorkedAnswer(f"{code(f'{working} = {number(new)}')}.", {"w": new})
    if given.keys() == {"w", "b", "x"} and not re.search("loss|cost|error|gradient", text):
        z = given["b"] + given["w"] * given["x"]
        working = "b + w·x = {b} + {w}·{x}".format(**shown)
        return WorkedAnswer(
            f"{code(f'{working} = {number(z)}')}. That is a linear regression's prediction. For "
            f"logistic regression it is z, and {code(f'!sigmoid {number(z)}')} is the probability.",
            {"z": z},
        )
    return None
