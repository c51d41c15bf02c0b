"""`mentorbot report`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import subcommands
from bot.cli.records import RoomArgument, open_records, print_table, rooms_named
from bot.course import report as reports
from bot.course.report import TABLES, Report
from bot.errors import UserError
from bot.text import clean, count

MISCONCEPTIONS = 10
app = subcommands()


class Table(StrEnum):
    ATTENDANCE = "attendance"
    PROGRESS = "progress"
    MISCONCEPTIONS = "misconceptions"


@app.command()
def report(
    ctx: typer.Context,
    room: RoomArgument = "",
    csv: Annotated[Table | None, typer.Option(help="Print this table as CSV.")] = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", help="A folder for all three as CSV; with --csv, a new file."),
    ] = None,
) -> None:
    """Attendance, each learner's progress by topic, and the commonest misconceptions."""
    with open_records(ctx) as env:
        all_reports = [reports.of(env, each) for each in rooms_named(env, room)]
        active = [each for each in all_reports if each.classes or each.learners] or all_reports[:1]
        if not (csv or out):
            for each in active:
                _print(each)
        elif len(active) > 1:
            raise UserError("A CSV file holds one room. Name one from 'mentorbot logs list'.")
        elif out:
            files = {csv: out} if csv else {table: out / f"{table}.csv" for table in Table}
            for table, path in files.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("xb") as file:
                    file.write(reports.as_csv(active[0], table))
                print(f"Wrote {path}")
        elif csv:
            sys.stdout.buffer.write(reports.as_csv(active[0], csv))


def _print(report: Report) -> None:
    """Lists, where the CSV has a column for each class: a term does not fit across a terminal."""
    learners, classes = report.learners, report.classes
    print(
        f"{clean(report.title)}: {count(len(classes), 'class')}, {count(len(learners), 'learner')}"
    )
    if classes:
        print("\nAttendance")
        came = [[who.name for who in learners if each.id in who.attended] for each in classes]
        rows = (
            (str(report.day(each)), each.title, len(names), ", ".join(names))
            for each, names in zip(classes, came, strict=True)
        )
        print_table([("day", "class", "came", "who"), *rows])
    if learners:
        print("\nProgress")
        progress = (
            (
                who.name,
                f"{len(who.attended)} of {len(classes)}",
                ", ".join(f"{topic} {s.right}/{s.answered}" for topic, s in who.progress.items()),
            )
            for who in learners
        )
        print_table([("learner", "attended", "right/answered, by topic"), *progress])
    if report.misconceptions:
        print("\nCommonest misconceptions")
        print_table([*TABLES[Table.MISCONCEPTIONS](report)][: MISCONCEPTIONS + 1])
    print()
