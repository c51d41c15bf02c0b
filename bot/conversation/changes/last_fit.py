"""The call that would make the speaker's model again, with some things changed."""

from collections.abc import Mapping
from dataclasses import fields

from bot.conversation.utterance import Utterance
from bot.core.arguments import split_options
from bot.core.messages import Call
from bot.core.options import options_of
from bot.datasets import Origin, Task
from bot.errors import UserError
from bot.models import families
from bot.models.commands.sources import named_sets
from bot.models.family import USUAL
from bot.models.model import MULTI, Model
from bot.text import exact
from bot.whiteboard.store import boards

FITS = ("train", "regress", "neuron", "kmeans")
COMMANDS = {Task.CLASSIFY: "train", Task.REGRESS: "regress", Task.CLUSTER: "kmeans"}


def parts(said: Utterance, call: Call) -> tuple[str, dict[str, str]]:
    """A call's text and options, whether it was typed or spoken."""
    text, typed = split_options(said.runner.commands[call.name], call.typed, ())
    return text or call.text, dict(typed) | {k: written(v) for k, v in call.options.items()}


def written(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list | tuple):
        return ",".join(map(written, value))
    return exact(value) if isinstance(value, float) else str(value)


def options(model: Model) -> dict[str, str]:
    """Those that are not the family's defaults."""
    given, usual = model.settings.options, model.family.Options()
    names = [it.name for it in fields(usual) if getattr(given, it.name) != getattr(usual, it.name)]
    return {name: written(getattr(given, name)) for name in names}


def refit(said: Utterance, model: Model, changes: Mapping[str, str], data: str) -> Call:
    changes = dict(changes)
    multi = changes.pop("multi", "")
    name = changes.pop("model", MULTI.get(multi, MULTI["ova"]) if multi else model.family.name)
    name = USUAL[Task.CLUSTER] if "k" in changes else name
    family = families.named(name)
    task = model.data.task if model.data.task in family.tasks else min(family.tasks)
    dropped = {"seed"} if family is not model.family else set()
    dropped |= {"lr", "steps"} if changes.get("solver") == "exact" else set()
    has = options_of(family.Options).keys() - dropped
    kept: dict[str, object] = {key: it for key, it in options(model).items() if key in has}
    if not data and task is model.data.task:
        kept |= {key: it for key, it in model.settings.columns.items() if it}
    # With no text and no option, the command would go to the board.
    text = data or ("" if task is Task.CLUSTER else _data(said, model))
    if task is not Task.CLUSTER and (name != USUAL[task] or not (text or kept or changes)):
        kept = {"model": name} | kept
    elif task is Task.CLASSIFY and family is not model.family and not text:
        kept = {"model": name} | kept  # the board may be set to softmax
    return Call(COMMANDS[task], text, merged(kept, changes))


def merged(kept: Mapping[str, object], changes: Mapping[str, str]) -> dict[str, object]:
    """The changes come last, so that "even bigger" can tell what it is about."""
    return {key: it for key, it in kept.items() if key not in changes} | dict(changes)


def _data(said: Utterance, model: Model) -> str:
    """The text that gives a fit the model's data. It is empty where that needs no saying."""
    ctx, data = said.ctx, model.data
    if data.origin is Origin.BOARD:
        return ""
    for name, each in named_sets(ctx).items():
        if each.source == data.source and data.origin is Origin.SET:
            return name
    is_plain = not any(model.settings.columns.values())
    if is_plain and not boards.load(ctx.env.db, ctx.room).points:
        return ""  # options alone then mean the speaker's last data
    for turn in said.turns:
        is_its_fit = turn.call.name in FITS and turn.reply.values.get("source") == data.source
        if is_its_fit and (text := parts(said, turn.call)[0]):
            return text
    raise UserError("Please send the data again with that change: I can't name it in a command.")
