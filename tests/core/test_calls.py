"""Calls that code makes: checked like typed ones, nested in a turn, and true to their effects."""

import asyncio
import json

import pytest
from jsonschema import Draft202012Validator

from bot.core import registry
from bot.core.access import Effect
from bot.core.arguments import bind
from bot.core.declaration import Example, Uses, command
from bot.core.messages import Call, Message, Result
from bot.core.reading import from_lesson
from bot.errors import UserError
from tests.support.chat import CLASS, person

COMMANDS = registry.load()
READING = [
    example
    for each in COMMANDS.values()
    for example in each.examples
    if each.access_for(bind(each, from_lesson(example.line))).effect is Effect.READS
]


async def run(chat, call, by="ana"):
    return await chat.env.runner.run(Message(CLASS, person(by), ""), call)


def rows(db):
    """All that is stored, but the search index, which catches up when it is used."""
    return [line for line in db.iterdump() if "search" not in line[:30]]


def nesting(call):
    @command("Basics", examples=[Example("!outer", "")], uses=Uses.BOARD)
    async def outer(ctx):
        """Runs another."""
        return Result(f"inner said: {(await ctx.run(call)).text}")

    return outer


async def test_a_call_gives_what_its_line_gives_but_is_not_drawn(chat):
    typed = await chat.reply("!train iris degree=2 l2=0.5 features=1,2")
    called = await run(chat, Call("train", "iris", {"degree": 2, "l2": 0.5, "features": (1, 2)}))
    assert (called.text, called.values) == (typed.text, typed.values)
    assert called.scene and typed.picture and not getattr(called, "picture", None)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (Call("train", "flowers", {"degree": 99}), "from 1 to 10"),
        (Call("train", "flowers", {"degree": 1.5}), "a whole number"),
        (Call("train", "flowers", {"colour": "red"}), "has no"),
        (Call("train", "flowers degree=2"), "Each point"),  # its text is never searched for options
        (Call("board", "lock"), "Only a mentor"),
        (Call("nothing"), "no command"),
    ],
    ids=str,
)
async def test_a_call_is_checked(chat, call, cause):
    result = await run(chat, call)
    assert result.refused and cause in result.text


async def test_nobody_can_type_an_internal_command(chat):
    assert "no command" in await chat.say("!place x=1,2 label=red", private=True)
    assert not (await run(chat, Call("place", options={"x": (1, 2), "label": "red"}))).refused


async def test_a_nested_call_runs_inside_the_turn_of_its_command(chat):
    chat.env.runner.install([nesting(Call("points"))])
    tasks = [chat.send("!add 1 1 a", "bo"), chat.send("!outer"), chat.send("!add 2 2 b", "bo")]
    _, (reply,), _ = await asyncio.wait_for(asyncio.gather(*tasks), 30)
    assert "inner said: The board has 1 point" in reply.text


async def test_a_nested_call_has_only_the_speakers_rights(chat):
    chat.env.runner.install([nesting(Call("board", "lock"))])
    assert await chat.say("!outer") == "Only a mentor can lock the board."
    assert "is locked" in await chat.say("!outer", "teacher")


async def test_a_command_is_as_private_as_what_its_nested_call_read(chat):
    chat.env.runner.install([nesting(Call("predict", "3 3"))])
    await chat.say("[off] !train 1 1 quux; 3 3 zorb")
    assert "zorb" in await chat.say("!outer")
    assert "zorb" not in chat.log()


def test_a_command_that_needs_an_unknown_service_stops_the_start(chat):
    @command("Basics", examples=[Example("!needy", "")])
    async def needy(ctx, queue: asyncio.Queue):
        """Asks for what nobody built."""

    with pytest.raises(TypeError, match="needy needs"):
        chat.env.runner.install([needy])


@pytest.mark.parametrize("example", READING, ids=lambda example: example.line)
async def test_a_command_that_only_reads_changes_no_row(chat, example):
    for line in example.given:
        await chat.say(line, "teacher")
    before = rows(chat.env.db)
    assert not (await run(chat, from_lesson(example.line), "teacher")).refused
    assert rows(chat.env.db) == before


@pytest.mark.parametrize("declared", COMMANDS.values(), ids=COMMANDS)
def test_what_a_schema_allows_its_command_takes(declared):
    schema = declared.schema()
    Draft202012Validator.check_schema(json.loads(json.dumps(schema)))
    needed = "x" * bool(declared.text and declared.text.required)
    for name in declared.options:
        rule = schema["properties"][name]
        for value in edges(rule):
            Draft202012Validator(rule).validate(value)
            assert name in bind(declared, Call(declared.name, needed, {name: value}))
        if "maximum" in rule:
            with pytest.raises(UserError):
                bind(declared, Call(declared.name, needed, {name: rule["maximum"] * 2}))


def edges(rule):
    if "items" in rule:
        return [[each] for each in edges(rule["items"])]
    bounds = [rule[key] for key in ("minimum", "maximum") if key in rule]
    return [True, False] if rule.get("type") == "boolean" else rule.get("enum", bounds)


def test_a_schema_gives_types_and_bounds():
    degree, scale = (COMMANDS["train"].schema()["properties"][key] for key in ("degree", "scale"))
    assert (degree["type"], degree["maximum"], scale["type"]) == ("integer", 10, "boolean")


async def test_every_button_is_a_call_that_its_command_takes(chat):
    for line in ("!train vehicles", "!eval", "!kmeans", "!step", "!neuron", "!step", "!animate"):
        buttons = (await chat.reply(line)).buttons
        assert buttons, line
        for button in buttons:
            bind(COMMANDS[button.call.name], button.filled("2") if button.asks else button.call)
