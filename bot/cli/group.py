"""The group of all subcommands."""

from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup

TOOLS = ("init", "doctor", "backup", "report", "lessons", "logs", "read")  # each has a module


class RootGroup(TyperGroup):
    """Gives every subcommand the root's options, and loads each tool when it is named.

    Importing the whole bot takes most of a second. Few tools need all of it, and `say` and `run`
    do it while their workers warm up.
    """

    def __init__(self, **attributes: Any) -> None:
        super().__init__(**attributes)
        for command in self.commands.values():
            self._share_options(command)

    def list_commands(self, ctx: Any) -> list[str]:
        return list(dict.fromkeys([*self.commands, *TOOLS]))

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in self.commands:
            # For a mistyped name all are loaded, so that the nearest can be suggested.
            for name in [cmd_name] if cmd_name in TOOLS else TOOLS:
                self.commands[name] = typer.main.get_command(import_module(f"bot.cli.{name}").app)
                self._share_options(self.commands[name])
        return super().get_command(ctx, cmd_name)

    def _share_options(self, command: Any) -> None:
        if isinstance(command, TyperGroup):
            for each in command.commands.values():
                self._share_options(each)
        else:
            command.params.extend(self.params)
