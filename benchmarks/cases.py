"""What to send for each command of the registry, so that a new command is timed unasked."""

from dataclasses import dataclass

from benchmarks.inputs import as_csv, blobs, typed_points
from bot import commands, limits
from bot.services.declaration import Command, Uses

LARGE_ROWS = 20_000
BOARD_ROWS = limits.BOARD_POINTS - 1  # full, but for one tap
NEEDS = {"try": " w=1,1 b=0"}  # options without which a command does no work on two features


@dataclass(frozen=True)
class Step:
    line: str
    file: bytes | None = None  # an attached CSV


@dataclass(frozen=True)
class Case:
    """The last step is timed, and the others prepare for it."""

    name: str
    steps: tuple[Step, ...]
    example: bool = False


def examples(command: Command) -> list[Case]:
    return [
        Case(command.name, tuple(map(Step, (*each.given, each.line))), example=True)
        for each in command.examples
    ]


def on_fresh_data(command: Command, *, large: bool) -> list[Case]:
    """The command with new data, or its first example on a board or model of new data."""

    def bringing(name: str) -> Step:
        if large:
            rows = BOARD_ROWS if command.uses is Uses.BOARD else LARGE_ROWS
            return Step(f"!{name}{NEEDS.get(name, '')}", as_csv(*blobs(rows, 2, 2)).encode())
        return Step(f"!{name} {typed_points()}{NEEDS.get(name, '')}")

    if command.takes_file and command.uses in (Uses.DATA, Uses.BOARD):
        return [Case(command.name, (bringing(command.name),))]
    if command.uses in (Uses.MODEL, Uses.BOARD):
        before = bringing("train" if command.uses is Uses.MODEL else "add")
        return [Case(command.name, (before, Step(command.examples[0].line)))]
    return []


def small() -> list[Case]:
    found = commands.load().values()
    return [case for each in found for case in examples(each) + on_fresh_data(each, large=False)]


def large() -> list[Case]:
    return [case for each in commands.load().values() for case in on_fresh_data(each, large=True)]
