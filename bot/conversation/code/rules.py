"""The slips that no pattern can show: signs that span lines, and lines in the wrong place."""

import ast
from collections.abc import Callable, Iterator, Sequence

from bot.conversation.code.formulas import PRODUCTS, Formula, Step
from bot.conversation.code.patterns import Parts, has_role, match

_KEEP_SIGN = {"sum", "mean", "T", "reshape", "ravel", "squeeze", "float", "item", "Subscript"}
Term = tuple[int, Formula]  # a part of a sum, and its sign there: 0 if that is not known
Rule = Callable[[Step, Sequence[Step]], Iterator[tuple[str, Parts]]]


def _terms(node: Formula, wanted: Callable[[Formula], bool], sign: int = 1) -> Iterator[Term]:
    """The wanted parts, as far as sums, products and means lead to them."""
    if wanted(node):
        yield sign, node
    elif node.op in ("Add", "Sub", "USub"):
        for arg in node.args:
            flips = node.op != "Add" and arg is node.args[-1]
            yield from _terms(arg, wanted, -sign if flips else sign)
    elif node.op in PRODUCTS and len(node.args) == 2:
        for arg, other in [node.args, node.args[::-1]][: 1 if node.op == "Div" else 2]:
            unsure = other.op == "Sub" and match("1 - A", other) is None
            yield from _terms(arg, wanted, 0 if unsure else sign)
    elif node.op in _KEEP_SIGN and node.args:
        yield from _terms(node.args[0], wanted, sign)


def _change(step: Step) -> tuple[Formula, int, Formula] | None:
    """The weight, and the sign and size of what is added to it, if this is a step of descent."""
    formula = step.formula
    if formula.op not in ("Add", "Sub") or len(formula.args) != 2:
        return None
    weight, change = formula.args
    has_rate = any(_terms(change, lambda node: has_role(node, "RATE")))
    in_place = str(weight) == str(step.target) and not has_role(weight, "GRADIENT")
    feeds_back = any(str(node) == str(weight) for node in change.walk())
    if (has_rate and has_role(weight, "W")) or (in_place and feeds_back):
        return weight, 1 if formula.op == "Add" else -1, change
    return None


def _way(node: Formula, weight: Formula) -> int:
    """1 for a prediction minus a label, -1 for a label minus a prediction, else 0."""
    if node.op != "Sub" or len(node.args) != 2 or any(a.op == "constant" for a in node.args):
        return 0
    if any(side.op == "Sub" for side in node.args):
        return 0  # in `y - b - w * x`, neither side is the whole prediction
    left, right = (
        has_role(side, "H") or any(str(part) == str(weight) for part in side.walk())
        for side in node.args
    )
    return left - right


def _update(step: Step, steps: Sequence[Step]) -> Iterator[tuple[str, Parts]]:
    """A step must go against `h - y`. With `y - h`, plus is right."""
    if not (found := _change(step)):
        return
    weight, sign, change = found
    if step.statement.in_loop and isinstance(step.statement.tree, ast.Expr):
        yield "step is not kept", {"W": weight}
    errors = list(_terms(change, lambda node: _way(node, weight) != 0, sign))
    ways = {sign * _way(error, weight) for sign, error in errors}
    given = list(_terms(change, lambda n: n.op == "name" and has_role(n, "GRADIENT"), sign))
    if ways == {1}:
        name = "adds the gradient" if sign > 0 else "subtracts the wrong way"
        yield name, {"W": weight, "E": errors[0][1]}
    elif ways == {-1}:
        yield "right update", {"W": weight, "E": errors[0][1]}
    elif not errors and {sign for sign, _ in given} == {1}:
        gradient = given[0][1]
        if not any(str(gradient) in str(each.target) for each in steps):
            yield "may add the gradient", {"W": weight, "G": gradient}
    ops = {node.op for node in change.walk()}
    if errors and ops & {"sum", "MatMult"} and not ops & {"Div", "mean"}:
        yield "gradient is a sum", {}


def _stale(step: Step, steps: Sequence[Step]) -> Iterator[tuple[str, Parts]]:
    """What depends on the weights must be worked out again on each pass."""
    if not (step.statement.in_loop and (found := _change(step))):
        return
    weight, _, change = found
    loops = [block for block in step.statement.inside if isinstance(block, ast.For | ast.While)]
    fresh = {each.target.name for each in steps if loops[0] in each.statement.inside}
    for node in change.walk():
        uses_weight = any(str(part) == str(weight) for arg in node.args for part in arg.walk())
        if node.name and node.name not in fresh and uses_weight and str(weight) == str(step.target):
            yield "worked out only once", {"W": weight, "H": node}


def _log_loss(step: Step, steps: Sequence[Step]) -> Iterator[tuple[str, Parts]]:
    """Both logs of the log loss have a minus, once all the lines that build it are read."""
    later = steps[steps.index(step) + 1 :]
    uses = (n for each in later for n in each.formula.walk() if n.op in (*PRODUCTS, "USub", "Sub"))
    logs = list(_terms(step.formula, lambda node: node.op == "log" and bool(node.args)))
    if len(logs) != 2 or any(p.name == step.target.name for n in uses for p in n.walk()):
        return
    rests = [any(_terms(log.args[0], lambda n: bool(match("1 - A", n)))) for _, log in logs]
    signs = {sign for sign, _ in logs}
    if sorted(rests) == [False, True]:
        if signs == {1}:
            yield "log loss without its minus", {}
        elif signs == {-1}:
            yield "right log loss", {}
        elif signs == {1, -1} and any(match("(1 - A) * log(B)", n) for n in step.formula.walk()):
            yield "log loss with mixed signs", {}
        ops = {node.op for node in step.formula.walk(into_variables=False)}
        if "sum" in ops and not ops & {"Div", "mean"}:
            yield "cost is a sum", {}


def _order(step: Step, steps: Sequence[Step]) -> Iterator[tuple[str, Parts]]:
    """Lines that are right in themselves, but stand in the wrong place."""
    statement, later = step.statement, steps[steps.index(step) + 1 :]
    # A loop that builds nothing up may only be a way to take the first item.
    beside = (each for each in steps if each.statement.inside == statement.inside)
    if statement.in_loop and isinstance(statement.tree, ast.Return) and any(map(_builds, beside)):
        yield "return in the loop", {}
    if statement.in_loop and has_role(step.formula, "START"):
        # An outer loop may rightly start afresh, to compare rates. A loop over epochs may not.
        loop = statement.inside[-1]
        epochs = isinstance(loop, ast.For) and "epoch" in ast.unparse(loop.target)
        body = [s for s in later if loop in s.statement.inside[0 if epochs else -1 :]]
        if any(str(each.target) == str(step.target) and _change(each) for each in body):
            yield "starts again in the loop", {"W": step.target}
    if statement.in_loop and _forgets_total(step, steps):
        yield "total is overwritten", {"W": step.target}
    names = step.target.args
    if step.formula.op == "train_test_split" and len(names) == 4:
        trains = [has_role(name, "TRAIN") for name in names]
        if trains in ([True, True, False, False], [False, False, True, True]):
            yield "order of the split", {"SECOND": names[1]}


def _builds(step: Step) -> bool:
    reads_itself = any(str(node) == str(step.target) for node in step.formula.walk())
    return reads_itself or step.formula.op == "append"


def _forgets_total(step: Step, steps: Sequence[Step]) -> bool:
    """Whether a variable starts at 0 and is divided after the loop, but is never added to."""
    name, loop = step.target.name, step.statement.inside[-1]
    sets = [each for each in steps if each.target.name == name]
    if not (name and len(sets) > 1 and sets[1] is step and sets[0].formula.value == 0):
        return False
    reads = [each for each in steps if any(node.name == name for node in each.formula.walk())]
    outside = all(loop not in each.statement.inside for each in reads)
    return outside and bool(reads) and reads[0].formula.op == "Div"


RULES: tuple[Rule, ...] = (_update, _stale, _log_loss, _order)
