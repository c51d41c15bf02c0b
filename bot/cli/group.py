"""The group of all subcommands."""

from typing import Any

import typer
from typer.core import TyperGroup


class RootGroup(TyperGroup):
    """Gives every subcommand the root's options, and loads the operator's tools when needed.

    The tools import the whole bot. `say` and `run` start their workers first, and import it while
    those warm up.
    """

    def __init__(self, **attributes: Any) -> None:
        super().__init__(**attributes)
        self._share_options(self)

    def list_commands(self, ctx: Any) -> list[str]:
        self._load_tools()
        return super().list_commands(ctx)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in self.commands:
            self._load_tools()
        return super().get_command(ctx, cmd_name)

    def _load_tools(self) -> None:
        from bot.cli.tools import app

        tools = typer.main.get_group(app)
        self._share_options(tools)
        self.commands.update(tools.commands)

    def _share_options(self, group: TyperGroup) -> None:
        for command in group.commands.values():
            if isinstance(command, TyperGroup):
                self._share_options(command)
            else:
                command.params.extend(self.params)
