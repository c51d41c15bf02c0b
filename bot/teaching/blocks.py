"""The inside of a fenced block: its words, then its options and settings."""

import re
from dataclasses import dataclass, replace
from difflib import get_close_matches

from bot.teaching.lesson import QUESTIONS, Kind, Setting, Step
from bot.text import listing

MAX_OPTIONS = 8


@dataclass(frozen=True, slots=True)
class _Shape:
    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()


_ASKED = ("topic", "hint", "quiz", "explain", "let", "run", "plot", "alt", "room", "start", "if")
_SHAPES = {
    Kind.RUN: _Shape(("command",), ("say", "show")),
    Kind.AGAIN: _Shape(),
    Kind.CHECK: _Shape(("again",), ("go on",)),
    Kind.TRY: _Shape(("example",), ("start", "means", "hint")),
    Kind.GUESS: _Shape((), ("option", "plot", "alt")),
    Kind.EXERCISE: _Shape(("goal", "solution", "hint"), ("start", "means", "explain", "topic")),
    Kind.CHOICE: _Shape(("option",), _ASKED),
    Kind.NUMBER: _Shape(("answer", "within", "explain"), ("slip", *_ASKED)),
    Kind.WORD: _Shape(("answer", "explain"), ("wrong", *_ASKED)),
}
_KEYS = {key for shape in _SHAPES.values() for key in (*shape.required, *shape.optional)}
_NAMED = ("let", "run", "room", "slip", "plot")  # `let z: …`; a plot's name is optional
_WITH_NOTE = ("option", "slip", "wrong", "goal")
_REPEATED = ("command", "again", "hint", "start", "let", "run", "room", "if", *_WITH_NOTE)
_YES_OR_NO = ("show", "go on", "quiz")
COMMAND_KEYS = ("command", "example", "solution", "start", "means", "run", "plot", "room")

_OPTION = re.compile(r"[-*+] +(?:\[([ xX]?)\] *)?(.*)")
_SETTING = re.compile(r"(go on|[a-z]+)(?: +([^:`{}]+?))? *:(?: +(.*)|)", re.I)
_NAME = re.compile(r"[a-z_]\w*", re.I | re.A)


def read(start: Step, info: str, body: str) -> Step:
    """The step in a block. `start` says where it is, and `info` is what follows the backticks."""
    word, _, name = " ".join(info.split()).partition(" ")
    kind = next((kind for kind in _SHAPES if kind == word.lower()), None)
    if kind is None:
        raise start.error(f'"{word}" is no kind of block. Use {listing(_SHAPES, "or")}.')
    step = replace(start, kind=kind, name=name)
    words: list[str] = []
    settings: list[Setting] = []
    for number, line in enumerate(body.split("\n"), start=step.line + 1):
        if not line.strip():
            continue
        if line[0].isspace() and settings:
            settings[-1] = _continued(settings[-1], line.strip())
        elif setting := _setting(step, line.strip(), number, in_words=not settings):
            settings.append(setting)
        else:
            words.append(line.strip())
    step = replace(step, text=" ".join(words), settings=tuple(settings))
    _check_name(step)
    _check_settings(step)
    _check_options(step)
    if kind is Kind.AGAIN:
        return replace(step, text="", settings=(Setting("again", "", step.text, "", step.line),))
    return step


def _continued(setting: Setting, line: str) -> Setting:
    if setting.key in _WITH_NOTE:
        return replace(setting, note=f"{setting.note} {line}".strip())
    return replace(setting, value=f"{setting.value} {line}".strip())


def _setting(step: Step, line: str, number: int, *, in_words: bool) -> Setting | None:
    """The setting that a line starts, or None if it belongs to the block's words."""
    shape = _SHAPES[step.kind]
    allowed = (*shape.required, *shape.optional)
    if step.kind is Kind.RUN and line.startswith("!"):
        return Setting("command", "", line, "", number)
    if "option" in allowed and (option := _OPTION.fullmatch(line)):
        return Setting("option", (option[1] or "").strip().lower(), option[2], "", number)
    found = _SETTING.fullmatch(line)
    key, name = (found[1], found[2] or "") if found else ("", "")
    if not in_words:
        key = key.lower()
    if found and key in allowed and (not name or key in _NAMED):
        value = found[3] or ""
        return Setting(key, name, value.lower() if key in _YES_OR_NO else value, "", number)
    if in_words and step.kind is not Kind.RUN and (name or key not in _KEYS):
        return None
    typed = [each for each in dict.fromkeys(allowed) if each not in ("command", "option")]
    if meant := get_close_matches(key, typed, 1):
        fault = f'Did you mean "{meant[0]}:"?'
    elif found:
        fault = f"A {step.kind} block takes {listing(typed) or 'no settings'}."
    else:
        fault = 'Start a command with "!", and indent a line that continues the one above.'
    raise replace(step, line=number).error(f'I can\'t read "{line[:40]}". {fault}')


def _check_name(step: Step) -> None:
    if step.kind is Kind.RUN:
        if step.name and not _NAME.fullmatch(step.name):
            raise step.error("A run block's name is one word of letters, digits and _.")
        return
    if not step.text:
        raise step.error(f"A {step.kind} block starts with the words that the class sees.")
    if step.kind in (*QUESTIONS, Kind.EXERCISE) and not re.fullmatch(r"[\w-]+", step.name):
        raise step.error(f'It needs a name for its scores, as in "{step.kind} my-name".')


def _check_settings(step: Step) -> None:
    for key in _SHAPES[step.kind].required:
        if not step.all(key):
            wanted = f"at least one {key}" if key in ("command", "option") else f'"{key}:"'
            raise step.error(f"A {step.kind} block needs {wanted}.")
    for setting in step.settings:
        if fault := _fault_in(step, setting):
            raise step.error(fault, setting)


def _fault_in(step: Step, setting: Setting) -> str:
    key, name, value = setting.key, setting.name, setting.value
    faults = {
        f"This {key} is empty.": not value,
        f'"{key}:" is given twice.': key not in _REPEATED and setting != step.all(key)[0],
        f'"{key}:" takes yes or no.': key in _YES_OR_NO and value not in ("yes", "no"),
        f'"{key}:" takes a command, with its "!".': key in COMMAND_KEYS and value[:1] != "!",
        f'Give it a name of one word, as in "{key} z: …".': (
            (key in ("let", "run", "room") or (key == "plot" and bool(name)))
            and not _NAME.fullmatch(name)
        ),
        'Name the slip, as in "slip flipped sign: …".': key == "slip" and not name,
        "Explain it on an indented line below.": (
            key in ("option", "slip", "wrong") and step.kind is not Kind.GUESS and not setting.note
        ),
        'Add "start:", with a command that trains a model for check and preview to use.': (
            key == "room" and not step.all("start")
        ),
        '"means:" needs {{typed}}, for what the learner typed.': (
            key == "means" and "typed" not in value
        ),
    }
    return next((fault for fault, found in faults.items() if found), "")


def _check_options(step: Step) -> None:
    options = step.all("option")
    if options and not 2 <= len(options) <= MAX_OPTIONS:
        raise step.error(f"Give from 2 to {MAX_OPTIONS} options.")
    right = [option for option in options if option.name]
    if step.kind is Kind.CHOICE and len(right) != 1:
        raise step.error('Mark exactly one option as right, with "- [x]".')
    if step.kind is Kind.GUESS and right:
        raise step.error("A guess is never marked, so no option has [x].", right[0])
