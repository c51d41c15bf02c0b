"""Points and columns in a sentence. They are only cut out: the commands' own readers judge them."""

import re
from collections.abc import Sequence
from itertools import islice

from bot.conversation.english import NUMBER, compiled
from bot.conversation.requests.slots import ENGLISH, LINK, VALUE, in_digits, names_of
from bot.core.declaration import Command
from bot.datasets.dataset import Column
from bot.datasets.fields import words_of

FILLER = frozenset(ENGLISH["filler"].split())
_MOST_STARTS = 8  # runs of numbers that may be options' values, before the points begin
_START = re.compile(
    rf"(?:\b\w+ ?= ?)?(?<![(\[])[(\[]++ ?{NUMBER}|(?<![\w.#]){NUMBER}[ ,\t]+{NUMBER}(?![\w.])"
    rf"|(?<![\w.#])(?:{NUMBER} [a-z]+[,;] ){{3}}"  # with one feature: 1 no, 2 no, 5 yes, 6 yes
)
_COLUMN = re.compile(rf"\b([xy])(?: values)? ?(?:is|are|=|:) ?({NUMBER}(?:, ?{NUMBER}){{2,}})")
_THEIR_STORY = re.compile(r"(?i)\b(?:i|we)(?:'ve| have| got| (?!need)\w+ed)\b[^.?!,]*\Z")
_LAST_LABEL = re.compile(r"(?s).*\d[)\]]*(?:[ ,:]*(?:-> )?([^\W\d][\w-]*)[)\]]*)?")
_IS = re.compile(r"(?: (?:which|that|is|are|as|labell?ed|with label|(?:in )?class))+ (?=\w)", re.I)
_UNIT = r"(?: ?(?:[cmk]?m|k?g|km/h)\b)?"


def cut_points(text: str, command: Command) -> tuple[str, str]:
    """The points as they were typed, and the sentence without them."""
    text = _COLUMN.sub(r"\1=[\2]", text)
    first, _, table = text.partition("\n")
    if not _START.search(first) and _START.search(table):
        return table, first
    option = "|".join(map(names_of, command.options)) or "(?!)"
    is_options = compiled(rf"(?<!\w)(?:{option}){LINK}(?:{NUMBER}[, ]+)*\Z", re.I)
    starts = (
        found.start()
        for found in islice(_START.finditer(text), _MOST_STARTS)
        if (text.count("(") > 1 or not is_options.search(text[: found.start()][-100:].rstrip(":")))
        and not compiled(rf"(?:{option}) ?=|[\d., ]+(?:and \S+ )?(?:{option})").match(
            text[found.start() :]
        )
    )
    if (start := next(starts, None)) is None:
        return "", text
    head, (points, *tail) = (
        text[:start],
        re.split(
            rf"(?i)(\s(?:{NUMBER} )?(?:{option}|(?:with|using|into)\b(?! label)))", text[start:]
        ),
    )
    points = re.sub(r"(?<=[)\]]),? and (?=\(|\w=)", " ", _IS.sub(" -> ", points))
    end = _LAST_LABEL.match(points)
    if end is None:
        return "", text
    # A last word is no label if it is a small one, or if the points before it have none.
    before, last = points[: end.start(1)], end[1] or ""
    is_alone = len(re.findall(VALUE, before)) > 5 and not re.search(r"[^\W\d]\b(?!=)", before)
    stop = end.start(1) if len(last) > 1 and (last.lower() in FILLER or is_alone) else end.end()
    points, rest = points[:stop].rstrip(" ,->"), points[stop:]
    if (named := re.search(r"\w+: *\Z", head)) and re.search(r"[a-z]:", points):
        head, points = head[: named.start()], named[0] + points  # blue: (1,1) red: (3,2)
    elif not re.search(r"[^\W\d]", points) and (
        label := re.search(r"\ban? (?!new)(\w+)(?= (?:point|dot|one)\b)", head)
    ):
        head, points = head.replace(label[0], "a"), f"{points} {label[1]}"  # a red point at 3, 2
    head = _THEIR_STORY.sub("", head) if len(rest.split()) > 2 else head
    return re.sub(r",? and ", "; ", points), f"{head} {rest}{''.join(tail)}"


def column_patterns(names: Sequence[str]) -> dict[str, str]:
    """For each column, its whole name, or any run of its words that no other column has."""
    spelled = {name: words_of(name).split() for name in names}
    patterns = {}
    for name, words in spelled.items():
        others = [f" {' '.join(each)} " for other, each in spelled.items() if other != name]
        runs = [words[a:b] for a in range(len(words)) for b in range(len(words), a, -1)]
        own = [
            "[ _]".join(f"(?:{w}s?|{ENGLISH['columns'].get(w, w.rstrip('s') or w)})" for w in run)
            for run in sorted(runs, key=len, reverse=True)
            if run == words
            or (len("".join(run)) > 2 and not any(f" {' '.join(run)} " in each for each in others))
        ]
        patterns[name] = rf"\b(?:{'|'.join(own) or re.escape(name)})\b"
    return patterns


def take_columns(words: str, names: Sequence[str], label: str) -> tuple[dict[str, str], str]:
    """`label=` and `features=` from "predict price from size and rooms", and the other words."""
    chosen: dict[str, str] = {}
    for name, pattern in column_patterns(names).items():
        if found := compiled(pattern).search(words):
            before, after = words[: found.start()], words[found.end() :]
            is_label = name == label or re.search(
                r"(?:predict\w*|regress|target|label|model)(?: the| is|=)* +\Z", before
            )
            key = "label" if is_label else "features"
            chosen[key] = ",".join(filter(None, [chosen.get(key), name]))
            words = before + after
    return chosen, words


def take_point(words: str, columns: Sequence[Column]) -> tuple[str, str]:
    """A point for `!predict` from "3 long and 1 wide" or "3 and 1", and the other words."""
    words = in_digits(re.sub(r"\b(?:this|that|the) one\b|\bone (?=with|that|of)", "", words))
    patterns = column_patterns([column.name for column in columns])
    for name, axis in zip(list(patterns), ("x1?", "y|x2", "x3"), strict=False):
        patterns[name] += rf"|\b(?:{axis})\b" if not {"x", "y"} & patterns.keys() else ""
    value = rf"((?<![\w.]){NUMBER}{_UNIT})"
    wanted = {
        name: compiled(rf"(?:{it}){LINK}{value}|{value}[ -]?(?:in |for )?(?:{it})")
        for name, it in patterns.items()
    }
    given = {}
    while found := [(m, name) for name, each in wanted.items() if (m := each.search(words))]:
        match, name = min(found, key=lambda pair: pair[0].start())
        given[name] = (match[1] or match[2]).replace(" ", "")
        words = f"{words[: match.start()]} ; {words[match.end() :]}"
        del wanted[name]
    for column in columns:
        for level in column.levels:
            if column.name not in given and compiled(rf"\b{re.escape(level.lower())}\b").search(
                words
            ):
                given[column.name] = level
    if given:
        return " ".join(f"{c.name}={given[c.name]}" for c in columns if c.name in given), words
    groups = re.findall(r"\([^()]*\d[^()]*\)", words) or re.split(";", words)
    point = "; ".join(filter(None, (" ".join(compiled(value).findall(each)) for each in groups)))
    rest = compiled(r"\([^()]*\)" if "(" in groups[0] else VALUE).sub(";", words)
    return point, rest
