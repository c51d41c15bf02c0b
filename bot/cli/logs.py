"""`mentorbot logs`."""

import typer

app = typer.Typer(help="Transcripts as files.", no_args_is_help=True)
