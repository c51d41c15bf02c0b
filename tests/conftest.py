import os

import pytest
from hypothesis import settings

from tests.support.chat import chatting
from tests.support.web import Clock, served

os.environ["OPENBLAS_NUM_THREADS"] = "1"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
async def chat(tmp_path):
    async with chatting(tmp_path) as chat:
        yield chat


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
async def site(tmp_path, clock):
    async with served(tmp_path, now=clock) as site:
        yield site


def pytest_sessionfinish(session):
    """In CI everything is installed, so a skipped test is a fault."""
    if os.environ.get("CI") and session.config.pluginmanager.get_plugin(
        "terminalreporter"
    ).stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
