"""The subcommands for operators and for the authors of lessons."""

import typer

from bot.cli import backup, doctor, init, lessons, logs, report

app = typer.Typer(add_completion=False, rich_markup_mode=None)
for tool in (init.init, doctor.doctor, backup.backup, report.report):
    app.command()(tool)
app.add_typer(lessons.app, name="lessons")
app.add_typer(logs.app, name="logs")
