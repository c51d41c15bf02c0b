"""Commands that each do one thing that a platform must carry, and nothing else."""

import asyncio
from typing import Annotated

from bot.core.declaration import Command, Example, command
from bot.core.dispatcher import Dispatcher, Listener
from bot.core.messages import Attachment, Audience, Button, Call, Person, Picture, Reply
from bot.core.options import Option
from bot.core.sender import Sender
from bot.text import code, from_markdown

Words = Annotated[str, Option("Some words " * 20)]
Fruit = Annotated[str, Option("A fruit", suggest=lambda _: [*map(str, range(40)), "pear", "apple"])]
Seconds = Annotated[float, Option("How long to work", float)]


def probe(**declaration):
    return command("Basics", examples=[Example("!echo", "echo")], **declaration)


@probe()
async def echo(ctx, words: Words = "", *, wait: Seconds = 0, fruit: Fruit = ""):
    """Say it back."""
    await asyncio.sleep(wait)
    return [Reply(f"echo {part}{fruit}") for part in words.split(" AND ")]


@probe()
async def maths(ctx, words: Words):
    """Say it back, with its code spans."""
    return Reply(from_markdown(words))


@probe(takes_file=True)
async def read(ctx, words: Words = ""):
    """Say what came with it."""
    files = [f"{file.name}={file.data.decode()}" for file in ctx.message.attachments]
    return Reply(" ".join(filter(None, ["read", words, ctx.message.quoted, *files])))


@probe()
async def draw(ctx, words: Words = "png"):
    """A picture, with a next step."""
    picture = Picture(b"picture", "A line. " * 200, "o | x", words)
    return Reply("drawn", picture=picture, buttons=(Button("Again", Call("echo", "again")),))


@probe()
async def offer(ctx, words: Words):
    """A button that holds the words."""
    return Reply("offered", buttons=(Button(words, Call("echo", words)),), prompt="q1")


@probe()
async def large(ctx):
    """More than a message holds."""
    huge = Attachment("huge.bin", bytes(10 * 2**20 + 1))
    return Reply("a_long_row\n" * 500, short="In short", file=huge)


@probe(private=True)
async def secret(ctx, *, wait: Seconds = 0):
    """For the speaker alone."""
    await asyncio.sleep(wait)
    return Reply("your secret", buttons=(Button("Again", Call("echo", "again")),))


@probe()
async def whisper(ctx, *, wait: Seconds = 0):
    """Private, which only its reply tells."""
    await asyncio.sleep(wait)
    return Reply("a whisper", audience=Audience.PRIVATE)


@probe(logged_as="(voted)")
async def vote(ctx, words: Words):
    """Give a receipt."""
    return Reply(f"got {words} for {ctx.message.prompt or 'nothing'}", audience=Audience.RECEIPT)


@probe()
async def poll(ctx, dispatcher: Dispatcher, sender: Sender, words: Words = "q1"):
    """Ask a question. From now on `yes` is a vote."""
    dispatcher.listeners.append(Votes())
    buttons = (
        Button("A", Call("vote", "alpha")),
        Button("B" * 200, Call("vote", "beta" * 50)),
        Button("Number", Call("vote"), asks="Your number, which a long label asks for at length"),
        *(Button(str(n), Call("vote", str(n))) for n in range(30)),
    )
    sender.send(ctx.room, Reply("Which one?", buttons=buttons, prompt=words))
    return []


@probe(private=True)
async def riddle(ctx):
    """Ask a question of the speaker alone."""
    return Reply("Yours?", buttons=(Button("A", Call("vote", "alpha")),), prompt="q1")


@probe()
async def tally(ctx, sender: Sender, words: Words):
    """Count up to a number under the question, or close it."""
    for n in range(int(words)) if words.isdigit() else ():
        sender.platforms[ctx.room.network].update_prompt(
            ctx.room, "q1", f"{n + 1} answered", closed=False
        )
        await asyncio.sleep(0.005)
    if words == "close":
        sender.platforms[ctx.room.network].update_prompt(ctx.room, "q1", "Closed", closed=True)
    return Reply("tallied")


@probe()
async def who(ctx, sender: Sender):
    """What the bot knows of the speaker."""
    rooms = ",".join(room.name for room in sender.platforms[ctx.room.network].rooms_of(ctx.person))
    return Reply(code(f"mentor={ctx.person.mentor} room={ctx.room.name} rooms={rooms}"))


@probe()
async def still(ctx, sender: Sender, words: Words):
    """Whether someone is a mentor here now, who was one when they last spoke."""
    person = Person(f"discord/{words}", "someone", mentor=True)
    return Reply(f"mentor={await sender.platforms[ctx.room.network].is_mentor(ctx.room, person)}")


@probe()
async def regret(ctx, sender: Sender, words: Words):
    """Queue three replies, and withdraw the one that is named."""
    sent = {word: sender.send(ctx.room, Reply(word)) for word in ("one", "two", "three")}
    await asyncio.sleep(0)
    sent[words].cancel()
    return Reply(f"sent {await sent['three']}")


@probe()
async def group(ctx, sender: Sender):
    """The channel that the room belongs to."""
    return Reply(sender.platforms[ctx.room.network].class_of(ctx.room).name)


@probe()
async def nudge(ctx, sender: Sender, words: Words):
    """Write to someone in private, unasked."""
    person = Person(f"discord/{words}", "someone")
    room = sender.platforms[ctx.room.network].private_room(ctx.room, person)
    return Reply(f"sent {await sender.send(room, Reply('psst'), person)}")


class Votes(Listener):
    def claim(self, message):
        return Call("vote", "yes") if message.text == "yes" else None


COMMANDS = {each.name: each for each in list(globals().values()) if isinstance(each, Command)}
