import pytest

from tests.support.chat import EPOCH
from tests.support.web import served


class Clock:
    """Moves a millisecond each time it is read, and further when told to."""

    def __init__(self):
        self.time = EPOCH

    def __call__(self):
        self.time += 0.001
        return self.time


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
async def site(tmp_path, clock):
    async with served(tmp_path, now=clock) as site:
        yield site
