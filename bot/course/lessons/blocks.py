"""The inside of a fenced block: its words, then its options and settings."""

import re
from dataclasses import dataclass, replace
from difflib import get_close_matches

from bot.course.engine.lesson import MARKED, Setting, Step, StepKind
from bot.text import listing

MAX_OPTIONS = 8


@dataclass(frozen=True, slots=True)
class _Schema:
    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()


_ASKED = ("topic", "hint", "quiz", "explain", "let", "run", "plot", "alt", "room", "start", "if")
_SCHEMAS = {
    StepKind.RUN: _Schema(("command",), ("say", "show")),
    StepKind.AGAIN: _Schema(),
    StepKind.CHECK: _Schema(("again",), ("go on",)),
    StepKind.TRY: _Schema(("example",), ("start", "means", "hint")),
    StepKind.GUESS: _Schema((), ("option", "plot", "alt")),
    StepKind.EXERCISE: _Schema(
        ("goal", "solution", "hint"), ("start", "means", "explain", "topic")
    ),
    StepKind.CHOICE: _Schema(("option",), _ASKED),
    StepKind.NUMBER: _Schema(("answer", "within", "explain"), ("slip", *_ASKED)),
    StepKind.WORD: _Schema(("answer", "explain"), ("wrong", *_ASKED)),
}
_KEYS = {key for schema in _SCHEMAS.values() for key in (*schema.required, *schema.optional)}
_NAMED = ("let", "run", "room", "slip", "plot")  # `let z: …`; a plot's name is optional
_WITH_NOTE = ("option", "slip", "wrong", "goal")
_REPEATED = ("command", "again", "hint", "start", "let", "run", "room", "if", *_WITH_NOTE)
_YES_OR_NO = ("show", "go on", "quiz")
COMMAND_KEYS = ("command", "example", "solution", "start", "means", "run", "plot", "room")
_WANTED = {
    "command": 'a command, such as "!train flowers"',
    "option": 'options: "- [x] the right one", "- [ ] a wrong one"',
}

_OPTION = re.compile(r"[-*+•–] +(?:\[([ xX]?)\] *)?(.*)")
_SETTING = re.compile(r"(go on|[a-z]+)(?: +([^:`{}]+?))? *: *(.*)", re.I)
_LET = re.compile(r"^(let \w+) *=")
_NAME = re.compile(r"[a-z_]\w*", re.I | re.A)


def read(start: Step, info: str, body: str) -> Step:
    """The step in a block. `start` says where it is, and `info` is what follows the backticks."""
    word, _, name = " ".join(info.split()).partition(" ")
    if not word:
        raise start.error(
            "These backticks close no block. Open one with three backticks and its kind, as in "
            "```check."
        )
    kind = next((kind for kind in _SCHEMAS if kind == word.lower()), None)
    if kind is None:
        raise start.error(f'"{word}" is no kind of block. Use {listing(_SCHEMAS, "or")}.')
    step = replace(start, kind=kind, name=name.replace(" ", "-"))
    words: list[str] = []
    settings: list[Setting] = []
    for number, line in enumerate(body.split("\n"), start=step.line + 1):
        if not line.strip():
            continue
        if setting := _setting(step, line, number, in_words=not settings):
            settings.append(setting)
        elif settings:
            settings[-1] = _continued(settings[-1], line.strip())
        else:
            words.append(line.strip())
    step = replace(step, text=" ".join(words), settings=tuple(settings))
    _check_name(step)
    _check_settings(step)
    _check_options(step)
    if kind is StepKind.AGAIN:
        return replace(step, text="", settings=(Setting("again", "", step.text, "", step.line),))
    return step


def _continued(setting: Setting, line: str) -> Setting:
    if setting.key in _WITH_NOTE:
        return replace(setting, note=f"{setting.note} {line}".strip())
    return replace(setting, value=f"{setting.value} {line}".strip())


def _setting(step: Step, raw: str, number: int, *, in_words: bool) -> Setting | None:
    """The setting that a line starts, or None if it goes on from the line above.

    An indented line starts one only where it cannot be prose.
    """
    schema, line, indented = _SCHEMAS[step.kind], raw.strip(), raw[0].isspace() and not in_words
    allowed = (*schema.required, *schema.optional)
    if step.kind is StepKind.RUN and line.startswith("!") and not indented:
        return Setting("command", "", line, "", number)
    option = _OPTION.fullmatch(line) if "option" in allowed else None
    if option and not (indented and option[1] is None):
        return Setting("option", (option[1] or "").strip().lower(), option[2], "", number)
    match = _SETTING.fullmatch(_LET.sub(r"\1:", line))
    key, name = (match[1], match[2] or "") if match else ("", "")
    if not (indented or (in_words and (name or number == step.line + 1))):
        key = key.lower()
    if match and key in allowed and (not name or (key in _NAMED and not indented)):
        value = match[3].lower() if key in _YES_OR_NO else match[3]
        return Setting(key, name, value, "", number)
    typed = [each for each in dict.fromkeys(allowed) if each not in _WANTED]
    if step.kind is StepKind.RUN and in_words:
        fault = 'Start a command with "!".'
    elif indented or not match or name or (in_words and match[1] not in _KEYS):
        return None
    elif meant := get_close_matches(key, typed, 1):
        fault = f'Did you mean "{meant[0]}:"?'
    else:
        fault = f"A {step.kind} block takes {listing(typed) or 'no settings'}."
    raise replace(step, line=number).error(f'I can\'t read "{line[:40]}". {fault}')


def _check_name(step: Step) -> None:
    if step.kind is StepKind.RUN:
        if step.name and not _NAME.fullmatch(step.name):
            raise step.error("A run block's name is one word of letters, digits and _.")
        return
    if not step.text:
        raise step.error(f"A {step.kind} block starts with the words that the class sees.")
    if step.kind in MARKED and not re.fullmatch(r"[\w-]+", step.name):
        raise step.error(f'It needs a name for its scores, as in "{step.kind} my-name".')


def _check_settings(step: Step) -> None:
    for key in _SCHEMAS[step.kind].required:
        if not step.all(key):
            wanted = _WANTED.get(key, f'"{key}:"')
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
        f'Explain "{(name if key == "slip" else value)[:40]}" on an indented line below it.': (
            key in ("option", "slip", "wrong")
            and step.kind is not StepKind.GUESS
            and not setting.note
        ),
        'Add "start:", with a command that trains a model for check and preview to use.': (
            key == "room" and not step.all("start")
        ),
        '"means:" needs {{typed}}, for what the learner typed.': (
            key == "means" and "typed" not in value
        ),
    }
    return next((fault for fault, applies in faults.items() if applies), "")


def _check_options(step: Step) -> None:
    options = step.all("option")
    if options and not 2 <= len(options) <= MAX_OPTIONS:
        raise step.error(f"Give from 2 to {MAX_OPTIONS} options.")
    right = [option for option in options if option.name]
    if step.kind is StepKind.CHOICE and len(right) != 1:
        raise step.error('Mark exactly one option as right, with "- [x]".')
    if step.kind is StepKind.GUESS and right:
        raise step.error("A guess is never marked, so no option has [x].", right[0])
