"""The real commands, with real workers."""

import io

import pytest
from PIL import Image

from tests.support.discord.people import buttons

pytestmark = pytest.mark.asyncio(loop_scope="module")

POINTS = "1,1,blue\n2,1,blue\n3,2,blue\n4,3,red\n5,4,red\n6,3,red\n2.5,3,red"


async def test_train_reads_a_file_a_reply_and_a_file_option(world, channel, ana):
    file = f"length,width,colour\n{POINTS}".encode()
    replies = [
        await ana.ask(channel, "!train", files={"flowers.csv": file}),
        await ana.ask(channel, "!train", reply_to=ana.say(channel, f"```\n{POINTS}\n```")),
        await ana.ask(channel, "!train", reply_to=ana.say(channel, "", files={"a.csv": file})),
        await ana.slash(channel, "train", data="-", file=("flowers.csv", file)).answer(),
    ]
    for reply in replies:
        assert "7 points" in reply["content"]
        (plot,) = reply["attachments"]
        assert Image.open(io.BytesIO(world.files[plot["id"]])).format == "PNG"
        assert plot["description"]


async def test_a_sentence_uses_the_file_that_came_with_it(channel, ana):
    file = f"length,width,colour\n{POINTS}".encode()
    reply = await ana.ask(channel, "!ask can you train on this", files={"flowers.csv": file})
    assert "7 points" in reply["content"]


async def test_the_next_steps_under_a_plot_work(channel, ana):
    plot = await ana.ask(channel, f"!train {POINTS}")
    assert buttons(plot)
    for label in buttons(plot):
        pressed = ana.press(plot, label)
        if (await pressed.acknowledged())["type"] == 9:
            pressed = await ana.fill_in(plot, label, "3 2")
        answer = await pressed.answer()
        assert answer["flags"] == 0, answer["content"]  # a refusal would be ephemeral


async def test_an_edit_does_not_add_its_points_twice(world, channel, ana):
    asked = ana.say(channel, "!add 17 1 blue; 3 1 blue")
    reply = await channel.expect("", since=asked["id"])
    channel.edit(asked, content="!add 29 1 blue; 3 1 blue")
    await world.until(lambda: reply["edited_timestamp"])
    points = (await ana.ask(channel, "!points"))["content"]
    assert "2 points" in points and "29" in points and "17" not in points


async def test_servers_share_no_model(world, channel, ana):
    await ana.ask(channel, f"!train {POINTS}")
    assert "red" in (await ana.ask(channel, "!predict 6 4"))["content"]
    there = world.elsewhere.server.join(ana.user)
    assert "no model" in (await there.ask(world.elsewhere, "!predict 6 4"))["content"]


async def test_data_sets_are_suggested(world, channel, ana):
    option = world.commands["train"]["options"][0]["name"]
    assert "flowers" in await ana.complete(channel, "train", option, "flo")
