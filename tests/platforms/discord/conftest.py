"""The tests of a module share one running bot. Each has its own channel and people."""

import pytest
import pytest_asyncio

from tests.support.discord import bot_process, stand_in
from tests.support.discord.world import TOKEN


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def shared(tmp_path_factory):
    async with stand_in() as world:
        world.spare = [world.server.add_channel(f"class{n}") for n in range(30)]
        world.lounge = world.server.add_channel("lounge", logged=False)
        world.elsewhere = world.add_server("other").add_channel("class")
        async with bot_process(tmp_path_factory.mktemp("home"), world) as bot:
            yield bot


@pytest.fixture
def bot(shared):
    printed = len(shared.output)
    shared.world.faults.clear()
    yield shared
    assert shared.world.faults == []
    assert "Traceback" not in shared.output[printed:]
    assert TOKEN not in shared.output


@pytest.fixture
def world(bot):
    return bot.world


@pytest.fixture
def channel(world):
    return world.spare.pop()


@pytest.fixture
def ana(world):
    return world.server.join("ana")
