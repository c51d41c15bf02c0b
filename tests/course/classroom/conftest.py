import shutil
from pathlib import Path

import pytest

from bot import config


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A home whose whole course is the lesson `demo`."""
    monkeypatch.setattr(config, "SHIPPED_LESSONS", tmp_path / "shipped")
    (tmp_path / "lessons").mkdir()
    shutil.copy(Path(__file__).with_name("demo.md"), tmp_path / "lessons")
    return tmp_path
