"""`mentorbot lessons`."""

import typer

app = typer.Typer(help="Write and check lessons.", no_args_is_help=True)
