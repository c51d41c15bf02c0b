"""Publishing, to real bare repositories."""

import asyncio
import base64
import logging
from contextlib import asynccontextmanager

import pytest
from aiohttp import web
from pydantic import ValidationError

from bot import app
from bot.config import Config, Home
from bot.core.messages import RoomId
from bot.transcript.publishing import git as pushing
from bot.transcript.publishing import publisher
from bot.transcript.store.lines import LineKind
from tests.support.chat import CLASS, EPOCH, Chat, InlineWorkers, chatting
from tests.support.irc import until
from tests.support.traces import BRANCH, announce, bare, git, published, pushed, sit_through, traces


class InlinePool(InlineWorkers):
    def __init__(self, *settings):
        pass

    def close(self):
        pass


@pytest.fixture(autouse=True)
def no_process_for_each_test(monkeypatch):
    """The tests of erasure build the site in its real process."""
    monkeypatch.setattr(publisher, "Pool", InlinePool)


@pytest.fixture
def remote(tmp_path, monkeypatch):
    monkeypatch.setattr(publisher, "RETRY_SECONDS", 0.05)
    return bare(tmp_path / "remote.git")


@asynccontextmanager
async def publishing(home, remote, **settings):
    async with chatting(home, record={"publish": str(remote), **settings}) as chat:
        await pushed(chat)
        announce(chat)
        yield chat


async def talk(chat, word, lines=10):
    for n in range(lines):
        await chat.say(f"{word} {n}")


def commit_to(remote, branch, folder):
    git(folder.parent, "clone", "--quiet", str(remote), folder.name)
    git(folder, "checkout", *([] if git(remote, "branch", "--list", branch) else ["-b"]), branch)
    (folder / "thesis.txt").write_text("years of work")
    git(folder, "add", "--all")
    git(folder, "commit", "--message", "Mine")
    git(folder, "push", "origin", branch)
    return git(remote, "rev-parse", branch)


async def test_every_ten_messages_and_when_it_falls_quiet(home, remote, tmp_path, monkeypatch):
    theirs = commit_to(remote, "main", tmp_path / "clone")
    async with publishing(home, remote) as chat:
        assert "published on the web" in chat.log()
        await talk(chat, "first", 8)
        await pushed(chat)
        assert "first" not in published(remote)
        await chat.say("the tenth")
        await pushed(chat)
        assert "the tenth" in published(remote)
        monkeypatch.setattr(publisher, "QUIET_SECONDS", 0.05)
        await chat.say("last words")
        await until(lambda: "last words" in published(remote))
        await pushed(chat)
    assert git(remote, "rev-list", "--count", BRANCH) == "1"
    assert git(remote, "rev-parse", "main") == theirs
    assert not (home / "publishing").exists()


async def test_only_what_was_said_under_the_notice_is_published(home, remote):
    times = iter(range(10**6))

    def run(**record):
        return chatting(home, now=lambda: EPOCH + next(times), record=record)

    async with run() as chat:
        await chat.say("!train 1 1 earlyqx; 2 3 bee")
        await chat.say("!ask who won the earlyqx cup?")
    async with run(publish=str(remote)) as chat:
        await chat.say("untoldqx")
        announce(chat)
        chat.env.transcript.open(console := RoomId("console", "classroom"), "classroom")
        chat.env.transcript.note(console, LineKind.MESSAGE, "terminalqx")
        await chat.say("[off] offqx")
        await chat.say("privateqx", private=True)
        await chat.say("!lesson start one", "teacher")
        await sit_through(chat, ["ana"], until=lambda state: "Still open" in chat.log())
        await chat.say("!lesson stop", "teacher")
        await chat.say("!answer 1 Nobody did.", "teacher")
        await talk(chat, "first")
    async with run() as chat:
        await chat.say("betweenqx")
    async with run(publish=str(remote)) as chat:
        announce(chat)
        await talk(chat, "second")
        await pushed(chat)
    site, files = published(remote), git(remote, "ls-tree", "-r", "--name-only", BRANCH)
    assert "first 9" in site and "second 8" in site and "minutes-1.html" in files
    assert not [
        w for w in ("early", "untold", "terminal", "off", "private", "between") if f"{w}qx" in site
    ]
    assert "You asked (an earlier question). A mentor says: Nobody did." in site
    assert ".png" not in files
    async with run(publish=str(remote), publish_earlier=True) as chat:
        await pushed(chat)
    assert "earlyqx" in published(remote) and "terminalqx" not in published(remote)


async def test_each_room_needs_its_own_notice_and_a_thread_has_its_channels(home, remote):
    untold, thread = RoomId("test", "#other"), RoomId("test", "#class.side")
    async with publishing(home, remote) as chat:
        chat.class_of = lambda room: CLASS if room == thread else room
        for room, word in ((untold, "untoldqx"), (thread, "threadqx")):
            chat.env.transcript.open(room, room.name)
            await chat.say(word, room=room)
        announce(chat, untold)
        await chat.say("laterqx", room=untold)
        await talk(chat, "first")
        await pushed(chat)
    site = published(remote)
    assert "threadqx" in site and "laterqx" in site and "untoldqx" not in site


@pytest.mark.parametrize("ours_first", [False, True])
async def test_other_work_is_never_overwritten(home, remote, tmp_path, caplog, ours_first):
    async with publishing(home, remote) as chat:
        if ours_first:
            await talk(chat, "first")
            await pushed(chat)
        theirs = commit_to(remote, BRANCH, tmp_path / "clone")
        await talk(chat, "second")
        await until(lambda: "not this bot's" in caplog.text)
        assert git(remote, "rev-parse", BRANCH) == theirs


async def test_another_homes_site_is_left_alone(home, remote, tmp_path, caplog):
    async with publishing(home, remote) as chat:
        await talk(chat, "first")
        await pushed(chat)
    async with publishing(tmp_path / "other", remote) as chat:
        await talk(chat, "second")
        await until(lambda: "not this bot's" in caplog.text)
    assert "first" in published(remote)


async def test_a_site_that_an_erasure_overtook_is_not_pushed(home, remote, monkeypatch):
    git(remote, "config", "core.logAllRefUpdates", "true")
    async with publishing(home, remote) as chat:

        async def overtaken(self, *job):
            await InlineWorkers.run(self, *job)
            chat.env.transcript.retract(3)

        monkeypatch.setattr(InlinePool, "run", overtaken)
        await talk(chat, "first")
        await pushed(chat)
    assert "first 0" in published(remote) and "first 1" not in published(remote)
    assert len(git(remote, "reflog", BRANCH).splitlines()) == 1


async def test_a_throwaway_room_publishes_nothing(home, remote):
    config = Config.model_validate({"record": {"publish": str(remote), "publish_earlier": True}})
    async with app.throwaway(config, Home(home, home), InlineWorkers()) as env:
        await talk(Chat(env), "trying")
        assert not env.publisher._due.is_set()
    assert not published(remote)


async def test_a_failing_push_is_retried_and_the_class_never_hears(home, remote, caplog):
    caplog.set_level(logging.INFO)
    moved = remote.rename(remote.with_name("away"))
    async with publishing(home, remote) as chat:
        await talk(chat, "first")
        await until(lambda: "not published" in caplog.text)
        assert "0.5744" in await chat.say("!sigmoid 0.3")
        moved.rename(remote)
        await until(lambda: "published again" in caplog.text)
        assert "0.5744" in published(remote) and len(chat.sent) == 2


async def test_a_failure_that_goes_on_is_logged_each_hour(home, tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(publisher, "RETRY_SECONDS", 0.01)
    now, settings = EPOCH, {"publish": str(tmp_path / "nowhere"), "publish_earlier": True}
    async with chatting(home, now=lambda: now, record=settings):
        await until(lambda: caplog.text.count("not published") == 1)
        now += 3600
        await until(lambda: caplog.text.count("not published") == 2)


async def test_the_remote_can_be_tried_without_changing_it(home, remote, tmp_path):
    async def problems(place):
        config = Config.model_validate({"record": {"publish": str(place)}})
        return " ".join(await publisher.check(config, Home(home, home)))

    assert await problems(remote) == "" and not published(remote)
    assert "not appear to be a git repository" in await problems(tmp_path / "nowhere")
    async with publishing(home, remote) as chat:
        await talk(chat, "first")
        await pushed(chat)
    assert await problems(remote) == "" and "first 0" in published(remote)
    commit_to(remote, BRANCH, tmp_path / "clone")
    assert "not this bot's" in await problems(remote)


@asynccontextmanager
async def host(handler):
    runner = web.ServerRunner(web.Server(handler), shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    try:
        yield f"127.0.0.1:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()


@pytest.mark.parametrize("login", ["me:hunter2qx@", "hunter2qx@", ""])
async def test_a_refused_password_is_not_asked_for_or_logged(home, caplog, monkeypatch, login):
    offered = []

    async def refuse(request):
        offered.append(base64.b64decode(request.headers.get("Authorization", "")[6:]))
        headers = {"WWW-Authenticate": 'Basic realm="git"'}
        return web.Response(status=401, headers=headers, text="hunter2qx is wrong")

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    if not login:
        monkeypatch.setenv("MENTORBOT_GIT_TOKEN", "hunter2qx")
    async with host(refuse) as place, publishing(home, f"http://{login}{place}/x.git") as chat:
        await talk(chat, "first")
        await until(lambda: "not published" in caplog.text)
        assert "hunter2qx" not in caplog.text + repr(chat.env.config)
    assert login == "hunter2qx@" or any(b"hunter2qx" in each for each in offered)
    assert not traces(home, "hunter2qx")


async def test_a_remote_that_hangs_holds_nothing_up(home, caplog, monkeypatch):
    asked = asyncio.Event()

    async def hang(request):
        monkeypatch.setattr(pushing, "TIME_LIMIT", 0.01)
        asked.set()
        await asyncio.Future()

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    async with host(hang) as place:
        async with publishing(home, f"http://{place}/x.git") as chat:
            await talk(chat, "first")
            await asked.wait()
            assert "0.5744" in await chat.say("!sigmoid 0.3")
        assert not (home / "publishing").exists()
        async with chatting(home, record={"publish": f"http://{place}/x.git"}):
            await until(lambda: "gave no answer" in caplog.text)


@pytest.mark.parametrize(
    "table",
    [{"branch": "--all"}, {"branch": "a:b"}, {"keep_days": 0}, {"site_url": "https://a:b@c.net"}],
)
def test_bad_settings_are_refused(table):
    with pytest.raises(ValidationError):
        Config.model_validate({"record": table})


async def test_with_no_server_the_link_is_the_published_site(home, remote):
    async with publishing(home, remote, site_url="https://example.net/record/") as chat:
        assert "https://example.net/record/" in await chat.say("!log")
