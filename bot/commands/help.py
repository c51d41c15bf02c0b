"""`!help`, from the declarations."""

from collections.abc import Iterable
from typing import Annotated, get_args

from bot.chat import Reply
from bot.errors import UserError
from bot.services.arguments import nearest
from bot.services.context import Context
from bot.services.declaration import Command, Example, Group, Option, command
from bot.services.dispatcher import Dispatcher
from bot.text import code, from_markdown, listing, quote

Topic = Annotated[
    str, Option("A command or an option", suggest=lambda ctx: ctx.hub.get(Dispatcher).commands)
]


@command("Basics", examples=[Example("!help", "!help"), Example("!help help", "lists")])
async def help(ctx: Context, topic: Topic = "") -> Reply:
    """What I can do.

    Alone, it lists my commands. With a command or an option, it explains that one.
    """
    commands = ctx.hub.get(Dispatcher).commands
    name = topic.lower().removeprefix(ctx.hub.config.prefix).strip("!=? ")
    if not name:
        return _overview(commands.values())
    if name in commands:
        return _describe(commands[name])
    if users := [each for each in commands.values() if name in each.options]:
        meaning = from_markdown(users[0].options[name].option.help)
        names = listing(code(f"!{each.name}") for each in users)
        return Reply(f"{code(name + '=')}: {meaning}. It goes with {names}.")
    meant = nearest(name, commands)
    hint = f"Did you mean {code('!help ' + meant)}?" if meant else f"{code('!help')} lists mine."
    raise UserError(f"I have no command {quote(name)}. {hint}")


def _overview(commands: Iterable[Command]) -> Reply:
    groups: dict[str, list[str]] = {group: [] for group in get_args(Group)}
    for each in commands:
        groups[each.group].append(code(f"!{each.name}"))
    start = f"Try {code('!sigmoid 0.3')} or {code('!train flowers')}."
    more = f"{code('!help train')} explains one command."
    rows = [f"{group}: {' '.join(names)}" for group, names in groups.items() if names]
    return Reply("\n".join([f"{start} {more}", *rows]), short=f"{start} {more}")


def _describe(each: Command) -> Reply:
    examples = [code(example.line) for example in each.examples]
    rows = [f"{code(each.usage)}: {each.summary}", each.details, f"Try {listing(examples, 'or')}."]
    return Reply("\n".join(filter(None, rows)), short=f"{each.summary} Try {examples[0]}.")
