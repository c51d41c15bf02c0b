import pytest

from bot.platforms.irc import network
from tests.support.irc import inspircd, ngircd
from tests.support.irc_inside import inside


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(network, "FIRST_RETRY_SECONDS", 0.05)


@pytest.fixture
async def ng(tmp_path):
    async with ngircd(tmp_path / "ng") as server:
        yield server


@pytest.fixture
async def insp(tmp_path):
    async with inspircd(tmp_path / "insp") as server:
        yield server


@pytest.fixture
async def services(tmp_path):
    async with inspircd(tmp_path / "insp", services=True) as server:
        yield server


@pytest.fixture
async def teacher(ng):
    """The operator of #class on ngIRCd."""
    return await ng.client("teacher", "#class")


@pytest.fixture
async def bot(tmp_path, ng, teacher):
    async with inside(tmp_path, ng, bridges=["relay"]) as bot:
        await teacher.hear("logged")
        yield bot
