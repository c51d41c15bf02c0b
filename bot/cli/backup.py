"""`mentorbot backup`: the home as one zip file, safe to take while the bot runs."""

import sqlite3
import tempfile
import zipfile
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.common import ConfigOption, HomeOption, config_path, locate, require_database
from bot.errors import UserError

if TYPE_CHECKING:
    from bot.config import Home


def backup(
    ctx: typer.Context,
    target: Annotated[Path, typer.Argument(help="A new .zip file, or a folder for one.")] = Path(),
    config_file: ConfigOption = None,
    home_folder: HomeOption = None,
) -> None:
    """Save the database, logs, lessons, notes, data sets and config, but not .env.

    To restore, unzip it into an empty folder and use that as the home.
    """
    config, home = locate(ctx, config_file, home_folder)
    require_database(home)
    if target.is_dir():
        target /= f"mentorbot-{datetime.now(config.timezone):%Y-%m-%d-%H%M%S}.zip"
    try:
        if target.exists():
            raise UserError(f"{target} exists already. Give a new name.")
        # Made beside the target and then renamed, so that a backup is either whole or absent.
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            _pack(home, config_path(ctx, config_file, home_folder), Path(scratch)).replace(target)
    except (OSError, sqlite3.Error) as error:
        raise UserError(f"The backup failed: {error}.") from None
    print(f"Wrote {target}")


def _pack(home: "Home", config_file: Path | None, scratch: Path) -> Path:
    snapshot, packed = scratch / home.database.name, scratch / "backup.zip"
    with closing(sqlite3.connect(home.database)) as live:
        live.execute("VACUUM INTO ?", (str(snapshot),))
    packed.touch(mode=0o600)
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.write(snapshot, snapshot.name)
        if config_file:
            archive.write(config_file, "config.toml")
        for folder in (home.logs, home.lessons, home.notes, home.datasets):
            for file in folder.rglob("*"):
                if not file.resolve().is_relative_to(scratch.resolve()):
                    with suppress(FileNotFoundError):  # erased just now
                        archive.write(file, file.relative_to(folder.parent))
    return packed
