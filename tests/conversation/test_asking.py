import asyncio

import numpy as np
import pytest

from bot.conversation.notes import embedder
from bot.core.messages import RoomId
from tests.support.chat import CLASS, chatting

UNKNOWN = "how do transformers use attention?"


async def test_the_two_questions_of_the_first_class(tmp_path):
    async with chatting(tmp_path, ask={"embeddings": True}) as chat:
        said = await chat.say("!ask lots of functions go from 0 to 1, so why pick the sigmoid?")
        assert all(word in said for word in ("symmetric", "±4", "log-odds", "gradient"))
        said = await chat.say("wdym the higest score wins", private=True)
        assert "need not add up to 1" in said
        assert (await chat.reply("!ask how do i make a css gradient")).refused
    assert embedder.is_fetched()


async def test_it_answers_when_the_model_cannot_be_had(tmp_path, monkeypatch, caplog):
    def no_network():
        raise OSError("no network")

    monkeypatch.setattr(embedder, "is_fetched", lambda: False)
    monkeypatch.setattr(embedder, "fetch", no_network)
    async with chatting(tmp_path, ask={"embeddings": True}) as chat:
        assert "vertical gap" in await chat.say("!ask whats a residul")
    assert "keywords alone" in caplog.text


@pytest.mark.parametrize(
    ("question", "shown"),
    [
        ("sigmoid(0)?", "= 0.5"),
        ("whats the sigmoid of -2", "0.1192"),
        ("sigmoid of 2 is what", "0.8808"),
        ("weight 3, gradient of -4, alpha=0.5: next weight?", "3 - 0.5 × (-4) = 5."),
        ("if w=3 and b=10 what do i predict for x=4", "10 + 3·4 = 22."),
        ("what is logit 0.8?", "1.386"),
        ("log loss when p=0.9 and y=0?", "2.303"),
        ("what's 2^10", "1024"),
        ("precision if TP=9, FP=3, FN=1", "precision = TP/(TP + FP) = 9/12 = 0.75."),
        ("recall with 1,500 true positives and 500 false negatives", "1500/2000 = 0.75"),
        ("precision 0.5 and recall 100%, f1?", "0.6667"),
    ],
)
async def test_sums_are_worked_out(chat, question, shown):
    assert shown in await chat.say(f"!ask {question}")


@pytest.mark.parametrize(
    "sentence", ["loss vs cost vs error", "a chess bot that learns by playing is which kind?"]
)
async def test_a_private_sentence_that_starts_like_a_command_is_a_question(chat, sentence):
    assert (await chat.reply(sentence, private=True)).values["note"]


@pytest.mark.parametrize(
    "term",
    [
        "overfitting",
        "K means",
        "define a residual",
        "recall?",
        "I don't get log loss",
        "not sure what bias means",
    ],
)
async def test_a_bare_term_gets_its_definition(chat, term):
    assert (await chat.reply(f"!ask {term}")).text.startswith(("What is", "How does k-means work"))


async def test_a_plot_with_an_answer_leaves_the_askers_model_alone(chat):
    await chat.say("!train flowers")
    assert (await chat.reply("!ask what is logistic regression?")).picture
    assert "red" in await chat.say("!predict 4.5 1")


async def test_a_private_doubt_is_anonymous_and_its_answer_goes_back_in_private(chat):
    assert "Shall I pass it" in await chat.say(UNKNOWN, private=True)
    assert "No doubts" in await chat.say("!doubts", by="teacher")
    assert "doubt 1, without your name" in await chat.say("Yes please!", private=True)
    for private in (True, False):
        assert "transformers" not in await chat.say("!doubts", by="bo", private=private)
    assert "transformers" in await chat.say("!doubts", private=True)
    listed = await chat.say("!doubts", by="teacher")
    assert "transformers" in listed
    assert "ana" not in listed
    assert all(out.private for out in chat.sent if "transformers" in out.reply.text)
    (counted,) = chat.env.minutes.open_doubts(CLASS, float("inf"))
    assert counted.text == "1 question asked in private"
    assert "Only a mentor" in await chat.say("!answer 1 By magic.", by="bo")
    await chat.say("!answer 1 They weigh each word.", by="teacher")
    (back,) = [out for out in chat.sent if "A mentor says: They weigh" in out.reply.text]
    assert back.room.private
    assert back.to.name == "ana"
    assert "transformers" not in chat.log()
    assert "No doubts" in await chat.say("!doubts")


@pytest.mark.parametrize("then", [["no", "yes"], ["sigmoid 1", "yes"], ["!forgetme", "yes"]])
async def test_a_private_question_is_passed_on_by_a_yes_to_that_alone(chat, then):
    for line in (UNKNOWN, *then):
        await chat.say(line, private=True)
    assert "No doubts" in await chat.say("!doubts", by="teacher")


@pytest.mark.parametrize("line", ["[off] {}", "!ask [off] {}", "ask [OFF] {}", "[off] !ask {}"])
async def test_an_off_record_question_cannot_even_be_passed_on(chat, line):
    assert "Shall I" not in await chat.say(line.format(UNKNOWN), private=True)
    assert (await chat.reply("!doubts send", private=True)).refused


@pytest.mark.parametrize(
    "line",
    [
        "train name,salary,debt; ana,1,yes; bo,2,no label=typo",
        "regress name salary debt\nana 1 3\nbo 2 5\nlabel=typo",
    ],
)
async def test_refused_data_in_private_is_no_question(chat, line):
    assert await chat.say(line, private=True) == await chat.say(f"!{line}", private=True)
    assert "typo" in chat.sent[-1].reply.text


async def test_a_kept_question_is_searched_but_never_fitted_or_shown(tmp_path, monkeypatch):
    async with chatting(tmp_path, ask={"embeddings": True}) as chat:
        await chat.say("can I retake the zorblax exam if I failed?", private=True)
        await chat.say("yes", private=True)
        await chat.say("!answer 1 Yes, once. keep=yes", by="teacher", private=True)
        kernels, solve = [], np.linalg.solve
        monkeypatch.setattr(np.linalg, "solve", lambda a, b: kernels.append(a) or solve(a, b))
        asked = "!ask i failed the zorblax exam, may i take it again?"
        assert "a question like yours, a mentor said: Yes, once." in await chat.say(asked, by="bo")
        assert "retake" not in chat.log()
        assert "log-odds" in await chat.say("!ask why pick the sigmoid?", by="bo")
        chat.env.db.execute("UPDATE doubts SET question = 'what does the cat eat on Sundays?'")
        await chat.say(asked, by="bo")
        assert kernels[0] == pytest.approx(kernels[2])


@pytest.mark.parametrize("embeddings", [False, True])
async def test_a_kept_answer_needs_the_whole_question(tmp_path, embeddings):
    async with chatting(tmp_path, ask={"embeddings": embeddings}) as chat:
        await chat.env.note_search.prepare()
        await chat.say("is it ok that my uncle hates bananas?", private=True)
        await chat.say("yes", private=True)
        await chat.say("!answer 1 Yes that is fine keep=yes", by="teacher", private=True)
        for asked, is_same in {
            "bananas?": False,
            "banana bananas bananas?": False,
            "uncle bananas?": False,
            "is it ok that my uncle hates dogs?": False,
            "aunt uncle cousin loves hates apples bananas pears?": False,
            "is it ok that my uncle hates bananas?": True,
            "my uncle hates bananas, is that ok?": True,
            "is it okay if my uncle hates a banana": True,
        }.items():
            reply = await chat.say(f"!ask [off] {asked}", by="bo")
            assert ("a mentor said: Yes that is fine" in reply) == is_same, asked


async def test_an_answer_waits_for_an_asker_who_is_away_and_comes_once(chat):
    await chat.say(f"!ask {UNKNOWN}")
    chat.rooms_of = lambda person: []
    assert "A mentor says" not in await chat.say("!answer 1 They weigh words.", by="teacher")
    assert "A mentor says" in await chat.say("back again")
    await asyncio.sleep(0)
    assert await chat.say("hello") == ""


async def test_a_kept_answer_serves_its_own_group_only(tmp_path):
    async with chatting(tmp_path) as chat:
        await chat.say("!ask when is the zorblax homework due?")
        await chat.say("!answer 1 On Friday, with `lr=0.1`. keep=yes", by="teacher")
    async with chatting(tmp_path) as chat:
        assert "On Friday, with `lr=0.1`." in await chat.say(
            "!ask zorblax homework due when", by="bo"
        )
        elsewhere = RoomId("test", "#other")
        assert "Friday" not in await chat.say("!ask zorblax homework due when", room=elsewhere)


async def test_chatter_off_record_and_deleted_questions_are_not_kept(chat):
    await chat.say("back after lunch", private=True)
    await chat.say(f"[off] !ask {UNKNOWN}")
    await chat.say(f"!ask {UNKNOWN}", ref="7")
    chat.env.transcript.deleted(CLASS, "7")
    assert "No doubts" in await chat.say("!doubts")


async def test_a_mentors_notes_add_and_override_without_a_restart(chat, tmp_path):
    assert "log-odds" in await chat.say("!ask why sigmoid?")
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "ours.md").write_text(
        "## Where do we meet?\nIn the library.\n\n"
        "## Why the sigmoid, and not some other function?\n- why sigmoid\n\nIt is pretty.\n"
    )
    assert "In the library" in await chat.say("!ask where do we meet")
    assert "It is pretty" in await chat.say("!ask why sigmoid?")
