"""`!help`, from the declarations."""

from collections.abc import Iterable
from typing import Annotated, get_args

from bot.core.arguments import nearest
from bot.core.context import Context
from bot.core.declaration import Command, Example, Group, command
from bot.core.messages import Result
from bot.core.options import Option
from bot.core.runner import Runner
from bot.errors import UserError
from bot.text import code, from_markdown, listing, quote


def _names(_: Context, runner: Runner) -> Iterable[str]:
    return runner.commands


Topic = Annotated[str, Option("A command or an option", suggest=_names)]


@command("Basics", examples=[Example("!help", "!help"), Example("!help help", "lists")])
async def help(ctx: Context, runner: Runner, topic: Topic = "") -> Result:
    """What I can do.

    Alone, it lists my commands. With a command or an option, it explains that one.
    """
    commands = runner.commands
    name = topic.lower().removeprefix(ctx.env.config.prefix).strip("!=? ")
    if not name:
        return _overview(commands.values())
    if name in commands:
        return _describe(commands[name])
    if users := [each for each in commands.values() if name in each.options]:
        meaning = from_markdown(users[0].options[name].option.help)
        names = listing(code(f"!{each.name}") for each in users)
        return Result(f"{code(name + '=')}: {meaning}. It goes with {names}.")
    meant = nearest(name, commands)
    hint = f"Did you mean {code('!help ' + meant)}?" if meant else f"{code('!help')} lists mine."
    raise UserError(f"I have no command {quote(name)}. {hint}")


def _overview(commands: Iterable[Command]) -> Result:
    groups: dict[str, list[str]] = {group: [] for group in get_args(Group)}
    for each in commands:
        groups[each.group].append(code(f"!{each.name}"))
    start = f"Try {code('!sigmoid 0.3')} or {code('!train flowers')}."
    more = f"{code('!help train')} explains one command."
    rows = [f"{group}: {' '.join(names)}" for group, names in groups.items() if names]
    return Result("\n".join([f"{start} {more}", *rows]), short=f"{start} {more}")


def _describe(each: Command) -> Result:
    examples = [code(example.line) for example in each.examples]
    rows = [f"{code(each.usage)}: {each.summary}", each.details, f"Try {listing(examples, 'or')}."]
    return Result("\n".join(filter(None, rows)), short=f"{each.summary} Try {examples[0]}.")
