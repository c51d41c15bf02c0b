"""Statements as formulas: one form for the many spellings, with earlier variables filled in.

`np.dot(a, b)`, `a.dot(b)` and `a @ b` are one formula, and so are `w -= g` and `w = w - g`.
"""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bot.conversation.code.snippet import Statement

_MODULES = {"np", "numpy", "math", "pd", "np.linalg", "np.random", "metrics", "scipy.special"}
_SAME = {
    "dot": "MatMult",
    "matmul": "MatMult",
    "multiply": "Mult",
    "subtract": "Sub",
    "transpose": "T",
    "expit": "sigmoid",
    "flatten": "ravel",
    "to_numpy": "values",
}
_LARGEST = 120  # nodes of a definition that is filled in, or `a = a * a` would double each time
_MOST = 150  # statements, since some rules compare each with all the others
PRODUCTS = ("Mult", "Div", "MatMult")


@dataclass(frozen=True, slots=True, eq=False)
class Formula:
    op: str  # an operator as `ast` names it, a function, an attribute, "name" or "constant"
    args: tuple["Formula", ...] = ()
    tree: ast.AST | None = None  # as the learner wrote it
    name: str = ""  # the variable that holds it
    value: object = None  # of a constant

    def __str__(self) -> str:
        return ast.unparse(self.tree) if self.tree else self.name

    def walk(self, *, into_variables: bool = True) -> Iterator["Formula"]:
        yield self
        for arg in self.args if into_variables or not self.name else ():
            yield from arg.walk(into_variables=into_variables)


@dataclass(frozen=True, slots=True, eq=False)
class Step:
    statement: Statement
    target: Formula  # what is assigned to; for a `return`, the function
    formula: Formula


def steps(statements: Sequence[Statement]) -> list[Step]:
    found = []
    known: dict[str, Formula] = {}
    for statement in statements[:_MOST]:
        tree = statement.tree
        for target, value in _assignments(statement):
            step = Step(statement, formula_of(target, {}), formula_of(value, known))
            found.append(step)
            known.pop(step.target.name, None)
            plain = isinstance(tree, ast.Assign | ast.AugAssign) and step.target.name
            if plain and sum(1 for _ in step.formula.walk()) <= _LARGEST:
                known[step.target.name] = step.formula
            for part in step.target.args if step.target.op == "Tuple" else ():
                known.pop(part.name, None)
        if isinstance(tree, ast.FunctionDef | ast.For):
            bound = tree.args if isinstance(tree, ast.FunctionDef) else tree.target
            for node in ast.walk(bound):
                known.pop(getattr(node, "arg", None) or getattr(node, "id", ""), None)
    return found


def _assignments(statement: Statement) -> list[tuple[ast.expr, ast.expr]]:
    match statement.tree:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
            return list(zip(targets, values, strict=False))
        case ast.Assign([target, *_], value):
            return [(target, value)]
        case ast.AugAssign(target, op, value):
            return [(target, ast.BinOp(target, op, value))]
        case ast.Return(ast.expr() as value):
            return [(ast.Name(statement.function), value)]
        case ast.Expr(value) | ast.If(value):
            return [(ast.Name(""), value)]
    return []


def formula_of(tree: ast.AST, known: dict[str, Formula]) -> Formula:
    match tree:
        case ast.Name(name) | ast.Attribute(ast.Name("self"), name):
            return replace(known.get(name, Formula("name")), tree=tree, name=name)
        case ast.Constant(value):
            return Formula("constant", (), tree, value=value)
        case ast.ListComp(body, [ast.comprehension(ast.Name(name), source)]):
            return formula_of(body, {name: formula_of(source, known)})
        case ast.ListComp(body) | ast.GeneratorExp(body) | ast.Lambda(_, body):
            return formula_of(body, {})
    op, parts = _parts(tree)
    op, args = _SAME.get(op, op), tuple(formula_of(part, known) for part in parts)
    if op in PRODUCTS and any(arg.op == "USub" for arg in args):
        # A product's sign goes in front, so that `-y * a` and `-(y * a)` are the same.
        bare = Formula(op, tuple(a.args[0] if a.op == "USub" else a for a in args), tree)
        return Formula("USub", (bare,), tree) if sum(a.op == "USub" for a in args) % 2 else bare
    return Formula(op, args, tree)


def _parts(tree: ast.AST) -> tuple[str, Sequence[ast.AST]]:
    match tree:
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
            return type(op).__name__, [left, right]
        case ast.UnaryOp(sign, operand):
            return type(sign).__name__, [operand]
        case ast.Call(ast.Attribute(owner, name), args, keywords):
            is_function = ast.unparse(owner) in {*_MODULES, "self"}
            return name, [*([] if is_function else [owner]), *args, *keywords]
        case ast.Call(ast.Name(name), args, keywords):
            return name, [*args, *keywords]
        case ast.Attribute(owner, name):
            return name, [owner]
        case ast.keyword(key, value):
            return f"{key}=", [value]
    return type(tree).__name__, [c for c in ast.iter_child_nodes(tree) if isinstance(c, ast.expr)]
