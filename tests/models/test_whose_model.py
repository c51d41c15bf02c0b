import asyncio

import numpy as np

from bot.core.messages import Attachment, Message
from bot.datasets import Column, Dataset, Task
from bot.models import store
from bot.models.fitting import fit_model
from bot.models.model import Settings
from tests.support.chat import CLASS, chatting, person


async def test_each_person_keeps_their_own_and_others_borrow_the_latest(chat):
    await chat.say("!train flowers", by="ana")
    await chat.say("!train 1 a; 2 b", by="bo")
    assert "flowers" in await chat.say("!predict 4.5 1", by="ana")
    assert "their 2 points (the room's latest model)" in await chat.say("!predict 2", by="cy")
    await chat.say("!train spam", by="ana")
    assert "spam" in await chat.say("!predict 2", by="cy")


async def test_what_was_trained_in_private_stays_there(chat):
    await chat.say("!train flowers", private=True)
    assert "no model" in await chat.say("!plot")


async def test_predict_waits_for_the_train_before_it(chat):
    sent = [chat.send("!train flowers"), *(chat.send("!predict 4.5 1", by) for by in ("ana", "bo"))]
    assert [it[0].values["winner"] for it in (await asyncio.gather(*sent))[1:]] == ["red", "red"]


async def test_a_model_survives_a_restart(tmp_path):
    async with chatting(tmp_path) as chat:
        await chat.say("!train moons degree=3")
        before = (await chat.reply("!predict 0.3 0.2")).values
    async with chatting(tmp_path) as chat:
        assert (await chat.reply("!predict 0.3 0.2")).values == before


async def test_a_model_of_the_board_follows_it_with_its_own_options(chat):
    await chat.say("!add 1 a; 2 a; 5 b; 6 b")
    await chat.say("!train l2=1 positive=a")
    chat.send("!add 3 b; 2.5 b; 2.2 b", by="bo")
    reply = await chat.reply("!predict 3")
    assert "7 points from the board as it is now" in reply.text
    await chat.say("!train l2=1 positive=a", by="cy")
    fresh = (await chat.reply("!predict 3", by="cy")).values
    assert (reply.values["positive"], reply.values["probability"]) == ("a", fresh["probability"])


async def test_a_cleared_board_gives_no_stale_numbers(chat):
    await chat.say("!add flowers")
    await chat.say("!train")
    await chat.say("!clear", by="teacher")
    assert (await chat.reply("!predict 4.5 1")).refused
    await chat.say("!undo", by="teacher")
    assert "is red" in await chat.say("!predict 4.5 1")


async def test_options_alone_refit_ones_own_data_only_while_the_board_is_empty(chat):
    await chat.say("!train circles")
    assert (await chat.reply("!train")).refused
    assert "circles" in await chat.say("!train degree=2")
    await chat.say("!add flowers", by="bo")
    assert "the board" in await chat.say("!train degree=2")


async def test_big_data_is_written_once_and_the_oldest_makes_room(chat, monkeypatch):
    monkeypatch.setattr(store, "ALL_BIG_BYTES", 700_000)
    data = Dataset(np.ones((20_000, 1)), np.ones(20_000), (Column("x"),), Task.REGRESS)
    model, db = fit_model(data, Settings.of("linear")), chat.env.db
    for at, name in enumerate(["a", "b", "a", "c"]):
        store.save(db, Message(CLASS, person(name), ""), at, model)
    kept = db.execute("SELECT person, at FROM model_data ORDER BY at")
    assert [tuple(row) for row in kept] == [("test/a", 0), ("test/c", 3)]
    for line in ("!predict 1", "!plot", "!regress degree=2", "!step"):
        assert "dropped your model to save space" in await chat.say(line, by="b")
    assert not (await chat.reply("!step flowers", by="b")).refused
    db.execute("DELETE FROM models WHERE person = 'test/b'")
    assert store.find(db, CLASS, None).fit["inner"] == [[1], [0]]


async def test_a_point_put_on_the_board_keeps_the_speakers_options(chat):
    await chat.say("!add 1 a; 2 b; 3 b; 4 a")
    await chat.say("!train degree=2 positive=a")
    values = (await chat.reply("!train 5 a")).values
    assert (values["degree"], values["positive"], values["points"]) == (2, "a", 5)
    assert (await chat.reply("!train")).values["positive"] == "b"


async def test_other_columns_of_the_last_set_need_no_name(chat):
    names = (await chat.reply("!train iris")).values["features"][:2]
    again = await chat.reply(f"!train features={','.join(names)}")
    assert (again.values["features"], again.values["points"]) == (names, 150)


async def test_other_columns_of_a_file_need_the_file(chat):
    await chat.say("!train", attachments=(Attachment("iris", b"a,b,c\n1,2,x\n3,1,y\n4,4,y"),))
    assert "send the data again" in await chat.say("!train features=a")
