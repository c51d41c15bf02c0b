"""What to send for each command that the bot has, so that a new command is timed unasked."""

from dataclasses import dataclass

from benchmarks import insides
from benchmarks.inputs import as_csv, blobs, typed_points

LARGE_ROWS = 20_000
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


def examples():
    return [
        Case(name, tuple(map(Step, lines)), example=True)
        for name, examples, _, _ in insides.every_command()
        for lines in examples
    ]


def on_new_data(*, large):
    """Each command with new data, or its first example on a board or a model of new data."""

    def bringing(name, uses):
        if not large:
            return Step(f"!{name} {typed_points()}{NEEDS.get(name, '')}")
        rows = insides.BOARD_POINTS - 1 if uses == "board" else LARGE_ROWS  # room for one tap
        return Step(f"!{name}{NEEDS.get(name, '')}", as_csv(*blobs(rows, 2, 2)).encode())

    cases = []
    for name, examples, uses, takes_file in insides.every_command():
        if takes_file and uses in ("data", "board"):
            cases.append(Case(name, (bringing(name, uses),)))
        elif uses in ("model", "board"):
            before = bringing("train" if uses == "model" else "add", uses)
            cases.append(Case(name, (before, Step(examples[0][-1]))))
    return cases
