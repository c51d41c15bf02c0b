"""A command is declared once. Parsing, `!help`, slash commands and the reference come from this.

    @command("Basics", examples=[Example("!double 4", "8")])
    async def double(ctx: Context, value: Annotated[str, Option("A number")]) -> Result:
        '''Twice a number.

        Further paragraphs appear in `!help double`.
        '''

A parameter with an `Option` takes the free text, or if it is keyword-only, a `key=value`. Any other
parameter after `ctx` is given the service of its type. `**options` is annotated with a dict of
further options, and gets those that were typed.
"""

import inspect
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from typing import Any, Literal, get_type_hints

from bot.core.access import READS, Access
from bot.core.messages import Message, Result
from bot.core.options import Option, schema_of
from bot.text import from_markdown, plain

Group = Literal["Basics", "Data", "Models", "Seeing it learn", "Class", "Quiz", "Doubts", "Record"]
Function = Callable[..., Awaitable[Result | Sequence[Result]]]


@dataclass(frozen=True, slots=True)
class Example:
    """A line for `!help`, and a test: sent after `given`, its reply contains `shows`."""

    line: str
    shows: str
    given: tuple[str, ...] = ()


class Uses(Enum):
    """What a command reads or changes, and so which earlier commands it waits for."""

    NOTHING = auto()
    MODEL = auto()  # the speaker's model
    BOARD = auto()  # that, and the room's board
    DATA = auto()  # the speaker's model, and the board too when it is given no data


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    option: Option
    required: bool


@dataclass(frozen=True, slots=True)
class Command:
    name: str
    group: Group
    summary: str
    details: str
    text: Parameter | None
    options: dict[str, Parameter]
    examples: tuple[Example, ...]
    function: Function
    uses: Uses
    takes_file: bool
    logged_as: str | None
    private: bool
    reruns: bool
    access: Access
    actions: Mapping[str, Access]

    @property
    def internal(self) -> bool:
        """Whether only code calls it. It has no examples, as nobody can type it."""
        return not self.examples

    def access_for(self, arguments: Mapping[str, Any]) -> Access:
        action, *_ = arguments.get(self.text.name if self.text else "", "").lower().split() or [""]
        return self.actions.get(action, self.access)

    def uses_board(self, message: Message, arguments: Mapping[str, Any]) -> bool:
        brings_data = message.attachments or (self.text and self.text.name in arguments)
        return self.uses is Uses.BOARD or (self.uses is Uses.DATA and not brings_data)

    @property
    def parameters(self) -> list[Parameter]:
        return list(filter(None, (self.text, *self.options.values())))

    def schema(self) -> dict[str, Any]:
        """Its arguments as a JSON schema."""
        return {
            "type": "object",
            "description": plain(self.summary),
            "properties": {
                each.name: {"description": each.option.help, **schema_of(each.option.parse)}
                for each in self.parameters
            },
            "required": [each.name for each in self.parameters if each.required],
            "additionalProperties": False,
        }

    @property
    def usage(self) -> str:
        words = [f"!{self.name}"]
        if self.text:
            name = self.text.name.upper()
            words.append(name if self.text.required else f"[{name}]")
        return " ".join([*words, *(f"[{name}=]" for name in self.options)])


def command(
    group: Group,
    *,
    examples: Sequence[Example],
    name: str = "",
    access: Access = READS,
    actions: Mapping[str, Access] | None = None,
    uses: Uses = Uses.NOTHING,
    takes_file: bool = False,
    logged_as: str | None = None,
    private: bool = False,
    reruns: bool = True,
) -> Callable[[Function], Command]:
    """Declare a command, named after its function unless `name` is given.

    actions: the access where the text starts with one of these words, as `!board lock` does.
    takes_file: it reads attachments, and the message that it replies to.
    logged_as: what the transcript shows in place of the message; "" for nothing at all.
    private: its replies and refusals are for the speaker alone.
    reruns: false where editing the message must not repeat the deed, as for `!undo`.
    """

    def declare(function: Function) -> Command:
        summary, *details = from_markdown(inspect.getdoc(function) or "").split("\n\n")
        hints = get_type_hints(function, include_extras=True)
        text = None
        options: dict[str, Parameter] = {}
        for each in list(inspect.signature(function).parameters.values())[1:]:
            if each.name in services_of(function):
                continue
            option = hints[each.name].__metadata__[0]
            if each.kind is each.VAR_KEYWORD:
                options = {key: Parameter(key, it, False) for key, it in option.items()} | options
                continue
            parameter = Parameter(each.name, option, required=each.default is each.empty)
            if each.kind is each.KEYWORD_ONLY:
                options[each.name] = parameter
            else:
                text = parameter
        return Command(
            name or function.__name__,
            group,
            summary,
            " ".join(" ".join(details).split()),
            text,
            options,
            tuple(examples),
            function,
            uses,
            takes_file,
            logged_as,
            private,
            reruns,
            access,
            actions or {},
        )

    return declare


@cache
def services_of(function: Callable[..., Any]) -> dict[str, type]:
    """The parameters after `ctx` that have a plain class as their type."""
    hints = get_type_hints(function, include_extras=True)
    names = list(inspect.signature(function).parameters)[1:]
    return {name: hints[name] for name in names if not hasattr(hints[name], "__metadata__")}
