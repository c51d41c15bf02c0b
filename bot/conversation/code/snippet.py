"""Finding the Python statements in a message. Each is parsed alone, so a fragment will do."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

_LONGEST = 500  # characters of one statement
_DEEPEST = 30  # levels of its tree, which every later step walks by recursion
_FENCE = re.compile(r"```(?:py(?:thon)?3?\b)?")
_PROMPT = re.compile(r"^(?:>>> |\.\.\. |In \[\d+\]: |-+> *\d+ )")
_STRING_OR_COMMENT = re.compile(r"""("[^"\n]*"|(?<!\w)'[^'\n]*')|#.*""")
_DOCSTRING = re.compile(r'""".*?"""', re.S)
_HEADER = re.compile(r"(?:async )?(?:def|for|while|if|elif|else|try|except|finally|with|class)\b")
# Code in a sentence ends at a mark, or where two words meet with no operator between them.
_BREAK = re.compile(
    r"[`?;→…]|[-=]+>|\.\.+|[:.!](?:\s|$)|(?<=[\w)\]'\"])\s+(?=\w)|,(?=\s*[a-z']+(?:\s+\w|\W*$))"
)
_AS_MATHS = re.compile(r"^(\w+)\([a-z]\w*\)(?= ?=[^=])")  # sigmoid(z) = …
_GREETING = re.compile(r"^\w+,\s*(?=\w+\s*[-+]?=[^,]*$)")


@dataclass(frozen=True, slots=True, eq=False)
class Statement:
    tree: ast.stmt
    text: str
    inside: tuple[ast.stmt, ...] = ()  # the blocks around it, outermost first

    @property
    def in_loop(self) -> bool:
        """Whether it runs on every pass: under an `if`, it does not."""
        return bool(self.inside) and isinstance(self.inside[-1], ast.For | ast.While)

    @property
    def function(self) -> str:
        names = [block.name for block in self.inside if isinstance(block, ast.FunctionDef)]
        return names[-1] if names else ""


def statements(message: str) -> list[Statement]:
    found: list[Statement] = []
    blocks: list[tuple[int, ast.stmt]] = []
    for line in _lines(message):
        indent, text = len(line) - len(line.lstrip()), line.strip()
        blocks = [(depth, block) for depth, block in blocks if depth < indent]
        inside = tuple(block for _, block in blocks)
        if text.endswith(":") and _HEADER.match(text):
            header = _parse(f"{text} pass") or _parse("if _: pass")
            blocks.append((indent, header[0]))
            found.append(Statement(header[0], text, inside))
        elif (trees := _parse(text)) and all(map(_is_code, trees)):
            found += _flat(trees, text, inside)
        else:
            for piece in _pieces(text):
                found += _flat([tree for tree in _parse(piece) if _is_code(tree)], piece, inside)
    return found


def _flat(trees: list[ast.stmt], text: str, inside: tuple[ast.stmt, ...]) -> Iterator[Statement]:
    """With the bodies of blocks that were written on one line."""
    for tree in trees:
        yield Statement(tree, ast.get_source_segment(text, tree) or text, inside)
        yield from _flat(getattr(tree, "body", []), text, (*inside, tree))


def _lines(message: str) -> Iterator[str]:
    """Without comments, and with a statement that goes on inside brackets as one line."""
    text = _DOCSTRING.sub("", _FENCE.sub("\n", message)).expandtabs(4).replace("\\\n", " ")
    text = _STRING_OR_COMMENT.sub(lambda found: found[1] or "", text.replace("−", "-"))
    lines = [_PROMPT.sub("", line) for line in text.splitlines() if line.strip()]
    while lines:
        whole = (n for n in range(1, 9) if _depth("".join(lines[:n])) <= 0)
        taken = next(whole, 1)
        yield " ".join([lines[0], *map(str.strip, lines[1:taken])])
        del lines[:taken]


def _depth(text: str) -> int:
    return sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))


def _pieces(sentence: str) -> Iterator[str]:
    start = 0
    for mark in _BREAK.finditer(sentence + "`"):
        piece = sentence[start : mark.start()]
        if mark[0] == "`" or _depth(piece) <= 0:
            yield _AS_MATHS.sub(r"\1", _GREETING.sub("", piece.strip(" ,")))
            start = mark.end()


def _parse(text: str) -> list[ast.stmt]:
    if len(text) > _LONGEST:
        return []
    try:
        with warnings.catch_warnings(action="ignore"):
            trees = ast.parse(text).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    level: list[ast.AST] = list(trees)
    for _ in range(_DEEPEST):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    return [] if level else trees


def _is_code(tree: ast.stmt) -> bool:
    """English often parses too: `cost: high`, `x = 2 is wrong`, `this and that`."""
    value = getattr(tree, "value", None)
    if isinstance(value, ast.Tuple) and isinstance(tree, ast.Assign | ast.AugAssign):
        return isinstance(tree, ast.Assign) and isinstance(tree.targets[0], ast.Tuple)
    if isinstance(value, ast.Compare) and isinstance(value.ops[-1], ast.Is | ast.IsNot | ast.In):
        return False
    if isinstance(tree, ast.Expr):
        return isinstance(value, ast.Call | ast.BinOp | ast.UnaryOp | ast.Compare | ast.Subscript)
    return not isinstance(tree, ast.AnnAssign) and not isinstance(value, ast.BoolOp)
