"""`mentorbot backup`: the home as one zip file, safe to take while the bot runs."""

import json
import re
import sqlite3
import sys
import tempfile
import tomllib
import zipfile
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import config_path, locate, require_database
from bot.config import Config, Home
from bot.errors import UserError

_FILE_SETTING = re.compile(r"""(_file["']?\s*=\s*)("(?:[^"\\\n]|\\.)+"|'[^'\n]+')""")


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
            _pack(config, home, config_path(ctx), Path(scratch)).replace(target)
    except (OSError, sqlite3.Error) as error:
        raise UserError(f"The backup failed: {error}.") from None
    print(f"Wrote {target}")


def _pack(config: Config, home: Home, config_file: Path | None, scratch: Path) -> Path:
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
            names = _add_named_files(archive, config, home)
            entry = zipfile.ZipInfo.from_file(config_file, "config.toml", strict_timestamps=False)
            archive.writestr(entry, _repointed(config_file.read_text("utf-8-sig"), names))
    return packed


def _add_named_files(archive: zipfile.ZipFile, config: Config, home: Home) -> dict[Path, str]:
    """Add the files that the config names, and give each one's name in the archive."""
    names = {}
    for number, named in enumerate(sorted(config.files()), start=1):
        file = home.root / named.expanduser()
        if not file.is_file():
            print(f"The config names {file}, which is missing from this backup.", file=sys.stderr)
            continue
        inside = file.is_relative_to(home.root) and ".." not in named.parts
        name = file.relative_to(home.root).as_posix() if inside else f"file{number}-{file.name}"
        if name not in archive.namelist():
            archive.write(file, name)
        names[named] = name
    return names


def _repointed(config_text: str, names: dict[Path, str]) -> str:
    """The config with each file under its new name, so that it works on another machine."""

    def repoint(setting: re.Match[str]) -> str:
        with suppress(tomllib.TOMLDecodeError, KeyError):  # it stands in a comment, or is missing
            name = names[Path(tomllib.loads(f"path = {setting[2]}")["path"])]
            return setting[1] + json.dumps(name, ensure_ascii=False)
        return setting[0]

    return _FILE_SETTING.sub(repoint, config_text)
