"""`mentorbot backup`: the home as one zip file, safe to take while the bot runs."""

import sqlite3
import sys
import tempfile
import zipfile
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated

import tomlkit
import typer

from bot.cli.common import config_path, locate, require_database, subcommands
from bot.config import Home
from bot.errors import UserError

app = subcommands()


@app.command()
def backup(
    ctx: typer.Context,
    target: Annotated[Path, typer.Argument(help="A new .zip file, or a folder for one.")] = Path(),
) -> None:
    """Save the database, logs, lessons, notes, data sets, config and its files, but not .env.

    To restore, unzip it into an empty folder and use that as the home.
    """
    config, home = locate(ctx)
    require_database(home)
    if target.is_dir():
        target /= f"mentorbot-{datetime.now(config.timezone):%Y-%m-%d-%H%M%S}.zip"
    try:
        if target.exists():
            raise UserError(f"{target} exists already. Give a new name.")
        # Made beside the target and then renamed, so that a backup is either whole or absent.
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            _pack(home, config_path(ctx), Path(scratch)).replace(target)
    except (OSError, sqlite3.Error) as error:
        raise UserError(f"The backup failed: {error}.") from None
    print(f"Wrote {target}")


def _pack(home: Home, config_file: Path | None, scratch: Path) -> Path:
    snapshot, packed = scratch / home.database.name, scratch / "backup.zip"
    with closing(sqlite3.connect(home.database)) as live:
        live.execute("VACUUM INTO ?", (str(snapshot),))
    snapshot.chmod(0o600)  # unzip gives each file the mode that it has here
    packed.touch(mode=0o600)
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.write(snapshot, snapshot.name)
        for folder in (home.logs, home.lessons, home.notes, home.datasets):
            for file in folder.rglob("*"):
                if not file.resolve().is_relative_to(scratch.resolve()):
                    with suppress(FileNotFoundError):  # erased just now
                        archive.write(file, file.relative_to(folder.parent))
        if config_file:
            entry = zipfile.ZipInfo.from_file(config_file, "config.toml", strict_timestamps=False)
            archive.writestr(entry, _add_certificates(archive, home, config_file))
    return packed


def _add_certificates(archive: zipfile.ZipFile, home: Home, config_file: Path) -> str:
    """Add each `ca_file`, and give a config that finds it in the restored home, on any machine."""
    settings = tomlkit.parse(config_file.read_text("utf-8-sig"))
    networks = (table for table in settings.get("irc", ()) if "ca_file" in table)
    for number, table in enumerate(networks, start=1):
        file = home.root / Path(table["ca_file"]).expanduser()
        if file.is_file():
            table["ca_file"] = name = f"ca{number}.pem"
            archive.write(file, name)
        else:
            print(f"The config names {file}, which is missing from this backup.", file=sys.stderr)
    return settings.as_string()
