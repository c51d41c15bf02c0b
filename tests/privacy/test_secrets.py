"""A marked word goes in by every private and off-record way, and must come out by none."""

import io
import json
import random
import re
import zipfile
from urllib.parse import urljoin

import pytest

from bot.core import registry
from bot.core.messages import Attachment, Person, RoomId
from bot.transcript.publishing import export, site
from bot.transcript.publishing.store import ALWAYS
from tests.support.chat import CLASS, chatting
from tests.support.traces import sit_through, traces
from tests.support.web import served

OWNER = Person("test/owner", "owner")
WORD, NUMBER = "secretqx", "4321"
POINTS = f"1 {NUMBER} {WORD}; 2 {NUMBER} {WORD}; 3 2 other; 4 1 other"
TABLE = f"{WORD},b,y\n1,{NUMBER},0\n2,5,1\n3,1,0\n4,2,1\n5,3,1\n"
FILE = {"attachments": (Attachment(f"{WORD}.csv", TABLE.encode()),)}
SECRETS = [
    (f"my {WORD} is {NUMBER}", {}),
    *((f"!{name} {POINTS}", {}) for name in ("train", "eval", "step", "neuron", "add", "data")),
    *((f"!{name}", FILE) for name in ("train", "regress", "kmeans", "compare", "add")),
    (f"!train 1 {NUMBER} {WORD}", {}),
    (f"!predict {NUMBER} 1", {}),
    (f"!add 1 {NUMBER} {WORD} move=1", {}),
    (f"train {WORD},salary,debt; a,{NUMBER},1; b,2,0 label=typo", {}),
    (f"!ask is it ok that I failed {WORD}?", {}),
    (f"is it ok that I failed {WORD}?", {}),
    (f"!search {WORD}", {}),
    (f"!a {WORD}", {}),
]
FOLLOW_UPS = ["!plot", "!predict 1 1", "!explain", "!notebook", "!step", "!eval", "!train degree=2"]
OTHERS = [
    *(f"!{name}" for name in registry.load() if name not in ("forgetme", "lesson", "quiz")),
    *FOLLOW_UPS,
    *("!search failed", "!search other", "!ask is it ok that I failed?", "!mydata models"),
]
_SECRET = re.compile(rf"{WORD}|(?<![\w.]){NUMBER[0]},?{NUMBER[1:]}(?!\w)", re.I)


def hidden_ways(text):
    """Each as a message's text and its other fields."""
    name, _, rest = text.partition(" ")
    yield text, {"private": True}
    yield f"[off] {text}", {"private": True}
    yield f"[off] {text}", {}
    yield f"mentor: [OFF] {text}", {"addressed": f"[OFF] {text}"}
    if name.startswith("!"):
        yield f"{name} [off] {rest}", {}


def contents(reply):
    shown = [reply.text, reply.short, repr(reply.buttons), json.dumps(reply.values)]
    if reply.picture:
        shown += [reply.picture.alt, reply.picture.text]
    if reply.file and not zipfile.is_zipfile(io.BytesIO(reply.file.data)):
        shown += [reply.file.name, reply.file.data.decode()]
    return "\n".join(shown)


async def confide(chat, dice):
    said = [(*way, files) for text, files in SECRETS for way in hidden_ways(text)]
    for text, fields, files in dice.sample(said, 12):
        await chat.say(text, OWNER, **fields, **files)
        await chat.say(dice.choice(FOLLOW_UPS), OWNER)
        await chat.say(dice.choice(OTHERS), dice.choice(["bo", "cy", "teacher"]))
    await chat.say(f"[off] !train {POINTS}", OWNER)


async def pages(chat, start):
    found, waiting = {}, [start]
    while waiting:
        if (url := waiting.pop()) not in found and url.startswith(start):
            async with chat.http.get(url) as response:
                found[url] = text = (await response.read()).decode(errors="replace")
            waiting += (urljoin(url, to) for to in re.findall(r'href="([^"#?]+)', text))
    return list(found.values())


@pytest.mark.parametrize("seed", range(4))
async def test_a_secret_reaches_nobody_else_and_is_erased(home, tmp_path, seed):
    dice = random.Random(seed)
    async with served(home) as chat:
        if seed % 2:
            await chat.say("!add flowers", "teacher")
        await confide(chat, dice)
        for line in dice.sample(OTHERS, len(OTHERS)):
            await chat.say(line, f"new{dice.randrange(1000)}", private=dice.random() < 0.2)
        await chat.say("!train", "bo", quoted=f"[off] {POINTS}")
        await chat.say("!lesson start one", "teacher")
        await chat.say(f"[off] !a {WORD}", OWNER)
        await sit_through(chat, ["bo", "cy"])
        await chat.say("!doubts", "teacher")

        assert {out.to for out in chat.sent if _SECRET.search(contents(out.reply))} == {OWNER}
        shown = await pages(chat, await chat.link("!log"))
        assert len(shown) > 3
        shown.append(await chat.text(await chat.link("!log report", "teacher")))
        shown.append(json.dumps((await chat.whiteboard("bo")).board))
        for form in export.FORMS.values():
            lines = export.lines_in(chat.env.db, CLASS, [ALWAYS])
            shown += form("#class", lines, chat.env.config.timezone)
        assert not [text for text in shown if _SECRET.search(text)]
        site.write(chat.env, CLASS, tmp_path / "site", [ALWAYS])
        assert not traces(home / "logs", WORD) and not traces(tmp_path / "site", WORD)

        assert traces(home, WORD)
        for line in ("!forgetme", "!forgetme yes"):
            await chat.say(line, OWNER)
        assert not traces(home, WORD)


async def test_the_mentors_data_sets_are_for_members_of_a_class(tmp_path):
    (tmp_path / "datasets").mkdir()
    (tmp_path / "datasets" / "grades.csv").write_text(TABLE)
    async with chatting(tmp_path) as chat:
        assert WORD in await chat.say("data grades", private=True)
        chat.rooms_of = lambda person: []
        assert WORD in await chat.say("!data grades")
        for place in ({"private": True}, {"room": RoomId("test", "#elsewhere")}):
            assert "grades" not in await chat.say("!data", "stranger", **place)
            for line in ("!data grades", "!add grades", "!train grade", "!kmeans grades"):
                said = await chat.say(line, "stranger", **place)
                assert "for people in a class channel" in said and WORD not in said
            assert "empty" in await chat.say("!points", "stranger", **place)
