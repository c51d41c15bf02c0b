"""Which data a command means: typed points, a set, a file, the quoted message, or the board."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from bot.core.arguments import nearest
from bot.core.context import Context
from bot.core.options import options_of
from bot.core.reading import without_off
from bot.datasets import Dataset, Task
from bot.datasets.columns import Choice
from bot.datasets.fields import words_of
from bot.datasets.files import SUFFIXES, check_bytes
from bot.datasets.given import File, Given, Text, classes_or_amounts, dataset_of, is_quick
from bot.datasets.sets import SETS, BuiltIn
from bot.errors import UserError
from bot.models import families
from bot.text import clean, code, listing, one_line, quote
from bot.whiteboard.store import boards

G = TypeVar("G", bound=Given)
T = TypeVar("T")

_PICTURE = re.compile(r"\.(?:png|jpe?g|gif|webp|heic)\Z", re.I)
_PLACE = re.compile(r"\w+://.*|(?:[~.]{0,2}|[a-z]:)[/\\].*|\S+\.[a-z]{3,5}", re.I)
_AROUND_NAME = re.compile(r"\A(?:(?:on|with|the|data ?=) *)+\b| (?:data ?set|set|data)\Z|[`\"“”]")
_AROUND_FILE = frozenset(
    words_of(
        "attached csv data dataset file for from here is it me my on one please pls plz points set "
        "thank thanks the these this thx use using with you"
    ).split()
)


def named_sets(ctx: Context) -> dict[str, BuiltIn | File]:
    """The built-in sets, then for members of a class the mentors' own.

    A file whose name is taken goes by its whole name.
    """
    found: dict[str, BuiltIn | File] = dict(SETS)
    for path in sorted(ctx.env.home.datasets.glob("[!.~]*")) if ctx.is_member else ():
        if path.suffix.lower() in SUFFIXES and path.is_file():
            name = clean(path.name if path.stem.lower() in found else path.stem).lower()
            found[name] = File(name, path)
    return found


def set_names(ctx: Context) -> list[str]:
    return list(named_sets(ctx))


def find_set(ctx: Context, text: str) -> BuiltIn | File | None:
    """The set that the text names. Refuses a text that can only be meant as a name."""
    if len(text) > 200:
        return None
    sets, typed = named_sets(ctx), text.strip().lower()
    name = _AROUND_NAME.sub("", typed).strip(" .!")
    stem, dot, suffix = name.rpartition(".")
    for each in (typed, name, stem if dot + suffix in SUFFIXES else name):
        if each in sets:
            return sets[each]
    if _PLACE.fullmatch(name) and not re.search(r"[,;]", name):
        raise UserError(
            f"I open no paths or links. Attach the file, or ask a mentor to put it in my "
            f"{code('datasets')} folder. {code('!data')} lists the sets."
        )
    if re.fullmatch(r"[^\W\d][\w-]*", name):
        meant = nearest(name, sets)
        hint = f"Did you mean {code(meant)}?" if meant else f"I have {listing(sets, most=12)}."
        if not ctx.is_member:
            hint += " The mentors' own sets are for people in a class channel."
        raise UserError(f"I have no data set {quote(name)}. {hint}")
    return None


def _quoted(ctx: Context) -> str:
    """The quoted message without its command, if it holds points and not prose."""
    if without_off(ctx.message.quoted)[1]:
        raise UserError("The message that you replied to is off the record, so I do not read it.")
    text = re.sub(rf"\A\s*{re.escape(ctx.env.config.prefix)}[a-z]+ ?", "", ctx.message.quoted)
    options = ["degree", "l2", "scale", "solver", "lr", "steps", "seed", "k", "multi", "positive"]
    for name, family in families.load().items():
        options += ["model", *options_of(family.Options)] * (f"model={name}" in text)
    text = re.sub(rf"\b(?:{'|'.join(options)})=[\w.-]+", "", text)
    numbers, words = re.findall(r"\d[\d.]*", text), set(re.findall(r"[^\W\d]{2,}", text))
    return text if len(numbers) >= max(1, len(words)) or text.strip() in SETS else ""


def is_given(ctx: Context, text: str) -> bool:
    """Whether the command came with data of its own."""
    return bool(text or ctx.message.attachments or _quoted(ctx))


def brought(ctx: Context, text: str) -> Text | File | BuiltIn | None:
    """The data that came with the command, if any."""
    quoted = "" if text and not ctx.message.attachments else _quoted(ctx)
    if ctx.message.attachments:
        return _attachment(ctx, text)
    if text.strip().lower() in ("board", "the board"):
        return None
    if text:
        return find_set(ctx, text) or Text(text)
    if quoted:
        return SETS.get(quoted.strip()) or Text(quoted, "the quoted message")
    return None


def _attachment(ctx: Context, text: str) -> File:
    attached = ctx.message.attachments
    files = [file for file in attached if not _PICTURE.search(file.name)]
    if not files:
        raise UserError("I cannot read points from a picture. Type them, or attach a CSV file.")
    if len(files) > 1:
        raise UserError(f"I read one file at a time, and that is {len(files)}.")
    name = one_line(files[0].name)[:60]
    if text != name and (re.search(r"\d", text) or text.lower() in named_sets(ctx)):
        raise UserError(f"You sent both {quote(name)} and {quote(text)}. Which should I use?")
    words = set(words_of(text).split()) - set(words_of(name).split())
    if not words <= _AROUND_FILE:
        raise UserError(
            f"I have no use for {quote(text)} beside {quote(name)}. Send the file alone, or with "
            f"options such as {code('label=')}."
        )
    check_bytes(name, len(files[0].data))
    return File(name, files[0].data)


async def read(ctx: Context, job: Callable[[G, Choice], T], given: G, choice: Choice) -> T:
    """Run a reading job, in a worker unless it is quick."""
    return job(given, choice) if is_quick(given) else await ctx.env.workers.run(job, given, choice)


async def get_data(
    ctx: Context,
    text: str,
    task: Task | None,
    *,
    label: str = "",
    features: Sequence[str] = (),
    positive: str = "",
    default: str = "",
) -> Dataset:
    """The command's own data, else the set `default`, else the board.

    With no `task`, the label decides between classification and regression.
    """
    given: Given | None = brought(ctx, text) or (None if text else SETS.get(default))
    if given is None:
        if text:  # "board", which the dispatcher took for data and so did not wait for
            await ctx.catch_up()
        given = boards.load(ctx.env.db, ctx.room)
    choice = Choice(task or Task.CLASSIFY, label, features, positive)
    return await read(ctx, dataset_of if task else classes_or_amounts, given, choice)
