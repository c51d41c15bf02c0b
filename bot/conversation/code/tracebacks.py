"""An error message, explained with the learner's own shapes and names. errors.toml has them all."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.conversation.code.finding import Finding
from bot.conversation.code.patterns import table
from bot.conversation.code.snippet import Statement
from bot.conversation.english import compiled

# As Python, a notebook and a warning show where it happened.
_FRAMES = (
    r'File "(?P<file>[^"\n]{1,300})", line (?P<number>\d{1,6}).*\n {4}(?P<line>.+)',
    r"(?m)^(?P<file>(?:File|Cell|<ipython|/).*)\n(?:[ \d\t].*\n|\n){0,9}?"
    r"-+> *(?P<number>\d{1,6}) (?P<line>.+)",
    r"(?m)^(?P<file>\S{1,300}):(?P<number>\d{1,6}): \w+Warning.*\n {2}(?P<line>.+)",
)
_LIBRARY = re.compile(r"-packages|[/\\]lib[/\\]python|\.px[di]|\.pyx", re.I)
_ANY_ERROR = re.compile(r"\b[A-Z]\w{1,30}(?:Error|Warning): |Traceback \(most recent")


def explain(message: str, code: Sequence[Statement], slips: Sequence[Finding]) -> Finding | None:
    """Of a chain of errors the last is explained, and any error rather than a warning."""
    matches = [
        (not error.get("warning"), message.count("\n", 0, found.start()), -rank, name, found)
        for rank, (name, error) in enumerate(table("errors").items())
        for pattern in error["find"]
        for found in compiled(pattern, re.I).finditer(message)
    ]
    if not matches:
        return None
    *_, name, found = max(matches, key=lambda each: each[:3])
    error = table("errors")[name]
    finding = Finding.of(name, error, found.groupdict())
    if cause := next((slip for slip in slips if slip.name in error.get("causes", ())), None):
        return replace(finding, fix=cause.fix, line=cause.line)
    at = error.get("at", "$^")
    before = [s.text for s in code if s.text not in message[found.start() :].partition("\n")[0]]
    suspects = {text for text in before if compiled(at).search(text)}
    return _placed(replace(finding, line=suspects.pop() if len(suspects) == 1 else ""), message)


def unknown(message: str) -> Finding | None:
    if not _ANY_ERROR.search(message):
        return None
    hint = (
        "I don't know that error, and won't guess. The last line of a traceback says what went "
        "wrong. Print the type and the shape of each value in the line that failed."
    )
    return _placed(Finding("unknown error", hint), message)


def _placed(finding: Finding, message: str) -> Finding:
    """At the last line of their own that the traceback shows."""
    frames = [frame for pattern in _FRAMES for frame in compiled(pattern).finditer(message)]
    if own := [frame for frame in frames if not _LIBRARY.search(frame["file"])]:
        last = max(own, key=lambda frame: frame.start())
        return replace(finding, line=last["line"].strip(), number=last["number"])
    return finding
