import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core.messages import RoomId
from bot.storage import database
from bot.transcript.store import lines, search
from bot.transcript.store.lines import Line, LineKind
from tests.support.chat import CLASS


def found(db, query, room=CLASS):
    return [hit.line.text for hit in search.find(db, room, query, 1000, prefix="!")]


async def test_search_in_chat(chat):
    for text in ("the Weights grow", "a café question", "weight decay", "first, search the grid"):
        await chat.say(text, "bo")
    await chat.say("[off] secret weight", "bo")
    await chat.say("private weight", "bo", private=True)
    said = await chat.say("!search weight")
    assert said.startswith("2 matches") and said.index("decay") < said.index("grow")
    assert await chat.say("!search weight", private=True) == said
    assert await chat.say("mentor: search weight", addressed="search weight") == said
    assert "café" in await chat.say("!search CAFE")
    assert "first, search" in await chat.say("!search grid")
    assert "1 match" in await chat.say("!search bo decay")
    assert "No line" in await chat.say('!search "decay weight"')
    assert (await chat.reply("!search ???")).refused


@pytest.mark.parametrize(
    "line", ["ana: search for the minimum", "you can !search minimum too", "search the minimum"]
)
async def test_a_line_that_only_speaks_of_searching_is_found(chat, line):
    await chat.say(line, "bo")
    assert line in await chat.say("!search minimum")


async def test_a_reply_does_not_keep_what_it_quotes(chat):
    await chat.say("my landlord is awful", "bo", ref="1")
    assert "awful" in await chat.say("!search landlord")
    chat.env.transcript.deleted(CLASS, "1")
    assert "awful" not in chat.log()


async def test_edited_and_deleted_words_leave_the_index_and_the_disk(chat, tmp_path):
    db, transcript = chat.env.db, chat.env.transcript
    words = {"1": "qqxylophonk", "2": "zzmarmalak", "3": "jjwombak"}
    for ref, word in words.items():
        await chat.say(f"about {word}", ref=ref)
        with db.transaction():
            for n in range(6000):
                lines.insert(
                    db, Line(CLASS, n, LineKind.MESSAGE, f"filler {n}{ref} word{n * 7919}")
                )

    def on_disk():
        data = b"".join(file.read_bytes() for file in tmp_path.glob("mentorbot.db*"))
        return [word for word in words.values() if word[2:].encode() in data]

    assert all(found(db, word) for word in words.values()) and len(on_disk()) == 3
    transcript.deleted(CLASS, "1")
    await chat.say("about jam", ref="2", edited=True)
    assert found(db, "about") == ["about jjwombak", "about jam"]
    under_way = search.purge_deleted(db)
    next(under_way)
    db.execute("DELETE FROM lines WHERE ref = '3'")
    list(under_way)
    assert on_disk() == []
    await chat.say("about qqxylophonk", ref="2", edited=True)
    assert found(db, "about") == ["about qqxylophonk"]
    transcript.deleted(CLASS, "2")
    await chat.env.search_purger.purge()
    assert on_disk() == []


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    return database.connect(tmp_path_factory.mktemp("search") / "db")


@given(st.text(st.sampled_from("ab \"“*^:{}()-+,'\\NEAROD é\0"), max_size=30))
def test_no_query_is_an_operator(db, query):
    lines.insert(db, Line(RoomId("test", "#other"), 0, LineKind.MESSAGE, query))
    assert found(db, query) == []


@given(st.lists(st.tuples(st.sampled_from("aaedfs"), st.sampled_from(["cat", "dog", "cat dog"]))))
def test_the_index_always_agrees_with_the_lines(db, steps):
    room, kept = RoomId("test", "#pets"), []
    db.execute("DELETE FROM lines WHERE room = ?", (room.key,))
    for step, text in steps:
        if step == "a":
            kept.append(lines.insert(db, Line(room, 0, LineKind.MESSAGE, text)))
        elif step == "e" and kept:
            kept[-1] = Line(room, 0, LineKind.MESSAGE, text, id=kept[-1].id)
            lines.reword(db, kept[-1])
        elif step == "d" and kept:
            lines.delete(db, [kept.pop(0)])
        elif step == "f":
            found(db, text, room)
        elif step == "s":
            list(search.purge_deleted(db))
    assert found(db, "cat", room) == [line.text for line in kept[::-1] if "cat" in line.text]
    db.execute("INSERT INTO search (search, rank) VALUES ('integrity-check', 1)")
