"""`!data`: the named sets, and what is in some data."""

from dataclasses import replace

from bot.core.context import Context
from bot.core.declaration import Example, command
from bot.core.messages import Result
from bot.datasets.columns import Choice
from bot.datasets.sets import SETS, BuiltIn
from bot.models import data_views
from bot.models.commands.options import Data, Features, Label
from bot.models.commands.sources import brought, named_sets
from bot.text import code, listing


@command(
    "Data",
    takes_file=True,
    examples=[
        Example("!data", "flowers"),
        Example("!data iris", "150 rows"),
        Example("!data 2 1 blue; 4 1.5 red", "(4, 1.5) red"),
    ],
)
async def data(
    ctx: Context, name: Data = "", *, label: Label = "", features: Features = ()
) -> Result:
    """List the data sets, or describe and draw one, a file or typed points, with no fit."""
    given = brought(ctx, name)
    if given is None:
        return _overview(list(named_sets(ctx)))
    choice = Choice(label=label, features=features)
    result = await ctx.env.workers.run(data_views.describe, given, choice)
    if not isinstance(given, BuiltIn):
        return result
    credit = f" From {given.credit}." if given.credit else ""
    hint = f"Try {code(f'!train {given.name}')}."
    return replace(result, text=f"{given.about}. {result.text}{credit} {hint}")


def _overview(names: list[str]) -> Result:
    groups = {
        "Data sets": [name for name, each in SETS.items() if each.credit],
        "Made up": [name for name, each in SETS.items() if not each.credit],
        "From your mentors": [name for name in names if name not in SETS],
    }
    told = [f"{title}: {listing(each, most=30)}." for title, each in groups.items() if each]
    hint = f"{code('!data spam')} describes one, and {code('!train spam')} fits it."
    short = f"Data sets: {listing(names, most=12)}."
    return Result(" ".join([*told, hint]), short=short, values={"sets": names})
