"""Where things are kept."""

import logging
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import platformdirs

log = logging.getLogger(__name__)

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the lessons inside the package; a checkout has them beside it.
SHIPPED_LESSONS = (
    _PACKAGE / "_lessons" if (_PACKAGE / "_lessons").is_dir() else _PACKAGE.parent / "lessons"
)


def is_exposed(file: Path) -> bool:
    """Whether other users of the machine may use a file. Windows has no such modes."""
    return os.name != "nt" and file.exists() and bool(file.stat().st_mode & 0o077)


def make_private(file: Path) -> None:
    """Leave a file to its owner alone. A copy or an unzipped backup is often open to everyone."""
    if is_exposed(file):
        try:
            file.chmod(0o600)
            log.warning("Other users could read %s. Now only its owner can.", file)
        except OSError:
            log.warning("Other users can read %s: run chmod 600 on it, as its owner.", file)


@dataclass(frozen=True, slots=True)
class Home:
    """A group's folder. Mentors put things in `root`; the bot writes under `state`."""

    root: Path
    state: Path  # the same folder, except for a throwaway room

    @classmethod
    def find(cls, given: Path | None, config_file: Path | None) -> Self:
        """The folder that was asked for, else the config's, else the user's data folder."""
        default = config_file.parent if config_file else platformdirs.user_data_path("mentorbot")
        root = (given or default).expanduser().resolve()
        return cls(root, root)

    @property
    def database(self) -> Path:
        return self.state / "mentorbot.db"

    @property
    def logs(self) -> Path:
        return self.state / "logs"

    @property
    def datasets(self) -> Path:
        return self.root / "datasets"

    @property
    def lessons(self) -> Path:
        return self.root / "lessons"

    @property
    def notes(self) -> Path:
        return self.root / "notes"
