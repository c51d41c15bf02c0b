"""`!data`: the named sets, and what is in one."""

from typing import Annotated, Any

from bot.chat import Reply
from bot.data.columns import Choice
from bot.data.fields import Field, read_fields
from bot.data.given import File, Text, table_of
from bot.data.sets import SETS, BuiltIn
from bot.services.context import Context
from bot.services.declaration import Example, Option, command
from bot.services.sources import brought, named_sets, read, set_names
from bot.text import code, count, listing, number


@command(
    "Data",
    takes_file=True,
    examples=[Example("!data", "flowers"), Example("!data iris", "150 rows")],
)
async def data(
    ctx: Context, name: Annotated[str, Option("A data set's name", suggest=set_names)] = ""
) -> Reply:
    """List the data sets, or describe one, or a file."""
    given = brought(ctx, name)
    if given is None:
        return _overview(list(named_sets(ctx.hub)))
    values, columns = await read(ctx, _contents, given, Choice())
    short = f"{given.source}: {count(values['rows'], 'row')}, {count(len(columns), 'column')}."
    text = f"{short[:-1]}: {listing(columns, most=10)}."
    if isinstance(given, BuiltIn):
        credit = f" From {given.credit}." if given.credit else ""
        text = f"{given.about}. {text}{credit} Try {code(f'!train {given.name}')}."
    return Reply(text, short=short, values=values)


def _overview(names: list[str]) -> Reply:
    groups = {
        "Data sets": [name for name, each in SETS.items() if each.credit],
        "Made up": [name for name, each in SETS.items() if not each.credit],
        "From your mentors": [name for name in names if name not in SETS],
    }
    told = [f"{title}: {listing(each, most=30)}." for title, each in groups.items() if each]
    hint = f"{code('!data spam')} describes one, and {code('!train spam')} fits it."
    short = f"Data sets: {listing(names, most=12)}."
    return Reply(" ".join([*told, hint]), short=short, values={"sets": names})


def _contents(given: Text | File | BuiltIn, _: Choice) -> tuple[dict[str, Any], list[str]]:
    table = table_of(given)
    fields = read_fields(table)
    values = {"rows": len(table), "columns": [field.title for field in fields]}
    return values, [f"{field.title} ({_range(field, bool(table.header))})" for field in fields]


def _range(field: Field, headed: bool) -> str:
    if why := field.why_unfit(headed=headed):
        return why
    if field.is_numeric:
        return f"{number(field.distinct[0])} to {number(field.distinct[-1])}"
    return ", ".join(field.levels) if len(field.levels) <= 4 else count(len(field.levels), "text")
