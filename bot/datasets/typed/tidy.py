"""What stands around typed points and is no part of them: chat, markup, program code and units."""

import re

from bot.datasets.tables.cells import PLAIN_SIGNS
from bot.errors import UserError
from bot.text import quote

_SPEAKER = re.compile(r"^(\[?\d\d:\d\d(?::\d\d)?\]? )?(<[@+]?[^\W\d][^\s,<>]*>) (?! *<)(.*)", re.M)
_FENCE = re.compile(r"```(?:[a-z]+[ \t]*\n|(?:python|py|json|csv|js|text) )?|`")
_BOX = re.compile(r"^[ \t\u2500-\u257f]+$\n?", re.M)
_BARS = str.maketrans("│┃║┆", "||||")
_BULLET = re.compile(r"^[ \t]*([-*•>])[ \t]+", re.M)
_NUMBERINGS = [
    re.compile(rf"{start}(\d{{1,6}})[.)][ \t]+", re.M) for start in (r"^[ \t]*", r"(?<![^\s;])")
]

# A lone # before a delimiter heads a column of row numbers.
_COMMENT = re.compile(
    r"(?:^[ \t]*(?:#(?!\d| ?[,;|\t])|//|% )|[ \t](?:#[ \t](?! *\|)|//)"
    r"|(?:(?<=\][,;])|(?<=\]\]))[ \t]*(?:#(?!\d)|//)).*",
    re.M,
)
# Where there are variables, #spam is a comment too, and no label.
_CODE_COMMENT = re.compile(
    rf"{_COMMENT.pattern}|(?:(?<=[\])])|(?<=[\])][,;]))[ \t]*(?:#|% ).*|(?<=[,\[])[ \t]*#[^][\n]*$",
    re.M,
)
_CODE = re.compile(
    r"^[ \t]*(?:(?:from \S+ )?import .*|>>>|\.\.\. |(?:var|let|const)(?= )|(?:In |Out)\[\d+\]:)"
    r"|^shape: \(.*\)$|^\[\d+ rows x \d+ columns\]|\b(?i:point|row|sample|example) ?#?\d+ ?:"
    r"|^[ \t]*(?:\[,\d+\][ \t]*)+$|^[ \t]*\[\d+,\]|/\*[^*]*\*/"  # R's printed matrix; comments
    r"|[ \t]\\\\$"  # the end of a row in LaTeX
    r"|(?<=;) *(?:var|let|const)(?= )"
    r"|\b(?:(?:np|numpy|pd|torch|tf|as)\.)?"
    r"(?:(?:as)?array|matrix|[tT]ensor(?:\dd)?|constant|DataFrame|Series|factor|rbind|tibble)(?=\()"
    r"|(?:(?<=[=-] )|(?<=[=-]))(?:c|list|data\.frame)(?=\()|\bdata\.frame(?=\()"
    r"|,\s*dtype ?= ?[\w.'\"<]+|\.reshape\(-1, ?1\)|(?<!\S)[:;]-?[)D](?!\S)",
    re.M,
)
_R = re.compile(r"<-|\b(?:rbind|factor|data\.frame|tibble)\(|\A\s*c\([^()]*\)\s*\Z")
_SCALAR = re.compile(r"\bnp\.(?:float\d+|u?int\d+|str_)\(([^()]*)\)")
_COLUMNS = re.compile(r",\s*columns ?= ?\[([^][]*)\]")
# A line that only hands names to a function: print(df), model.fit(X, y).
_CALL = re.compile(
    r"^(?:\w+ ?= ?[\w.]*|print|[\w.]+\.\w+)\((?:[A-Za-z_]\w*(?:, ?)?)*\);?[ \t]*$", re.M
)
_ASSIGNED = re.compile(r"\b(\w+) ?=")
_GATHERED = re.compile(r"\b\w+ ?= ?\[([\w\s,]+)\][;\s]*\Z")
_CUT_SHORT = re.compile(
    r"(?<=\S) *\n[ |]*((?:(?:\.{2,3}|…)[, |]*)+)\n.*\d|^# .{0,10}?(\d[\d,]* more rows?)", re.M
)
_COMPUTED = re.compile(r"[)\]]\.[A-Za-z_]\w*|\b(?:[a-z]+\.[a-z_]+|cbind|zip|range|rep|seq)\(")

_THANKS = (
    r"(?:many )?thanks?(?: you)?(?: a lot| so much| in advance| again)?|thx|tia|please|pl[sz]"
    r"|(?<=[a-z] )lol|(?:on)?to the board"
)
_CLOSING = re.compile(
    rf"(?<=\S)(?:(?: -)?[\s,.;!]+(?:{_THANKS})\b)+(?:[\s.!?]|[^\w\x00-\x7f])*\Z", re.I
)
_PLEASE = re.compile(
    r"\A\s*(?:(?:please|pl[sz]|(?:can|could|would) you(?: please)? \w+)[ ,]+)+", re.I
)
_TITLE = re.compile(r"\A\s*(?:(?:my|our|here|these|this)\b[^\d\n:=\t|;]*|\w+ ?=[ \t]*)\n", re.I)
_AT = re.compile(r"\b(?:an? )?([^\W\d]\w*) (?:points? )?at (?=[-(\[\d])")
OPENING = re.compile(
    r"\A\s*(?:(?:ok|okay|hi|hey|so|on|with|using|for|try|these|this|the|my|points?|data)[ ,]+)+",
    re.I,
)

_UNIT = re.compile(
    r"(?<![\w.])(?:(?P<sign>[$€£¥₹])(?P<sum>\d{1,3}(?:,\d{3})+(?!\d)|(?=\d))"
    r"|(?P<number>\d*\.?\d+)(?P<unit>[hgms]|min| ?(?:[kmc]m|kg|lbs?|hours?|hrs?|years?|yrs?|days"
    r"|weeks|months|minutes|mins|sqft|°[CF]|[%€]))(?!\w))"
)
_THOUSANDS = re.compile(r"(?<![^\s(\[;|])[1-9]\d{0,2}(?:,\d{3})+(?!,?[^\s.,)\];|])")


def tidy(text: str) -> str:
    """The text without markup, comments, courtesies and the trimmings of program code."""
    text = _without_code(
        _SPEAKER.sub(_without_speaker, _without_markup(text.translate(PLAIN_SIGNS)))
    )
    return _without_index(_without_bullets(_without_chat(text)))


def _without_speaker(line: re.Match[str]) -> str:
    """A chat log's line without its speaker, who might be a label if only numbers follow."""
    time, speaker, message = line.groups()
    if not (time or any(map(str.isalpha, message))):
        raise UserError(
            f"Is {quote(speaker)} a speaker or a label? Please leave a speaker out, and write a "
            "label without < and >."
        )
    return message


def column_names(text: str) -> list[str]:
    """The names in a data frame's `columns=[…]`."""
    match = _COLUMNS.search(text.translate(PLAIN_SIGNS))
    return [name.strip(" \n\"'") for name in match[1].split(",") if name.strip()] if match else []


def without_units(text: str) -> tuple[str, list[str]]:
    """The text with bare numbers, and the units that they had, in order."""
    units = []

    def bare(match: re.Match[str]) -> str:
        units.append(match["sign"] or match["unit"].strip().removesuffix("s"))
        return match["number"] or match["sum"].replace(",", "")

    if re.search(r"[$£]\d{1,3},\d{3}\b", text):  # so this writer's commas mark thousands
        text = _THOUSANDS.sub(lambda match: match[0].replace(",", ""), text)
    return _UNIT.sub(bare, text), units


def are_alike(units: list[str], points: int) -> bool:
    """Whether each of the points had the same units."""
    return units == units[: len(units) // points] * points


def _without_markup(text: str) -> str:
    text = _FENCE.sub("\n" if "\n" in text else " ", text)
    text = _BOX.sub("", text).translate(_BARS)
    if "\n" not in text.strip() and re.search(r"\| ?:?--", text):  # a table that lost its lines
        text = text.replace("| |", "|\n|")
    text = re.sub(r"(?<![\w)])\*\*([^*\n]+)\*\*", r"\1", text)
    text = re.sub(r"<(?=-?\.?\d)([^<>\n]*,[^<>\n]*[^-=<>])>", r"(\1)", text)
    quoted = re.fullmatch(r"\s*([\"'])([^\"']*\d[^\"']*)\1\s*", text)
    return quoted[2] if quoted else text


def _without_code(text: str) -> str:
    if re.search(r"^\[\d+ rows x", text, re.M):
        text = "  " + text  # a data frame, whose header has lost its indent
    if _R.search(text):
        text = re.sub(r"\bc(?=\()", "", text)
    if cut := _CUT_SHORT.search(text):
        raise UserError(
            f"That printout leaves rows out at {quote(cut[1] or cut[2])}. Please send all of them."
        )
    text = _CODE.sub("", _COLUMNS.sub("", _SCALAR.sub(r"\1", text)))
    text = re.sub(r"(\[[^][;\n]*\])'", r"\1", text)  # Octave's upright vector
    comments = _CODE_COMMENT if re.search(r"\w *(?:=|<-) *[(\[]", text) else _COMMENT
    comment = comments.search(text) if "\n" not in text.strip() else None
    # After lists, only more brackets could be points.
    points = r"[(\[] *[-.\d]" if comment and "]" in text[: comment.start()] else r"\d[\s,]+[-.\d]"
    if comment and re.search(points, comment[0]):
        raise UserError(f"I cannot tell whether {quote(comment[0])} is a comment or points.")
    text = comments.sub("", text)
    if re.search(r"^ *<\w+>(?: +<\w+>)+ *$", text, re.M):  # R's data.table numbers rows like 1:
        text = re.sub(r"^( *\d+):", r"\1 ", text, flags=re.M)
    text = _CALL.sub("", text) if "\n" in text and "[" in text else text
    if gathered := _GATHERED.search(text):  # a = [2, 1, 0]; b = [5, 4, 1]; data = [a, b]
        before = text[: gathered.start()]
        if set(re.findall(r"\w+", gathered[1])) == set(_ASSIGNED.findall(before)):
            text = before
    if scale := re.search(r"^ *1\.0e[-+]\d+ \*$", text, re.M):
        raise UserError(f"Please paste the numbers without the common factor {quote(scale[0])}.")
    if computed := _COMPUTED.search(text):
        raise UserError(
            f"I do not run code such as {quote(computed[0].strip(')]('))}. Please paste the "
            "numbers that it gives."
        )
    return text


def _without_chat(text: str) -> str:
    closing = _CLOSING.search(text, max(0, len(text) - 100))
    # A word that also stands earlier may be a label.
    if closing and closing[0].strip(" \n,.;!").lower() not in text[: closing.start()].lower():
        text = text[: closing.start()]
    if (title := _TITLE.match(text)) and "=" not in text[title.end() :]:
        text = text[title.end() :]
    return _AT.sub(r"\1: ", _PLEASE.sub("", text))


def _without_bullets(text: str) -> str:
    """A list whose every row has the same bullet, or whose items are numbered in order."""
    for pattern in _NUMBERINGS:
        before, *parts = pattern.split(text)
        marks, items = [int(mark) for mark in parts[::2]], parts[1::2]
        counted = (
            len(marks) > 1 and marks[0] < 2 and marks == [*range(marks[0], marks[0] + len(marks))]
        )
        # NumPy ends whole numbers with a point too.
        plain = not re.search(r"\d", before) and not re.search(r"\d\.(?!\d)", " ".join(items))
        if counted and plain and all(re.search(r"\d", item) for item in items):
            return "\n".join(part.strip(" ;,\n") for part in (before, *items)).lstrip("\n")
    bullets = _BULLET.findall(text)
    rows = len(re.findall(r"^.*\d", text, re.M))
    bulleted = rows > 1 and len(bullets) == rows and len(set(bullets)) == 1
    return _BULLET.sub("", text) if bulleted else text


def _without_index(text: str) -> str:
    """A printed data frame without names has numbers along its top and down its side."""
    top, *rows = [line.split() for line in text.strip().split("\n")]
    numbered = len(top) > 1 and top == [str(n) for n in range(len(top))]
    indexed = all(len(row) == len(top) + 1 and row[0] == str(n) for n, row in enumerate(rows))
    if numbered and indexed and len(rows) > 1:
        return "\n".join(" ".join(row[1:]) for row in rows)
    return text
