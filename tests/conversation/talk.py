"""Say some cases to the bot, each in a fresh room, and print what it replies.

    python -m tests.conversation.talk CASES.jsonl [--keywords]

A case has `say`, and may have `before`, a list of earlier lines. With `"named": false` the line is
only overheard.
"""

import asyncio
import json
import sys
import tempfile
from pathlib import Path

from bot.conversation import overhearing
from bot.core.messages import RoomId
from bot.text import plain
from tests.support.chat import chatting


async def tell(chat, line, by="ana", **fields):
    """All that the bot says to a line. One that is no command is addressed to it."""
    if line.startswith("!"):
        return await chat.say(line, by, **fields)
    return await chat.say(f"mentor: {line}", by, addressed=line, **fields)


async def overhear(chat, line, by, room):
    """What the bot says to a line that does not name it, once it has considered it."""
    start, before = len(chat.sent), set(chat.env.tasks)
    chat.send(line, by, room=room)
    await asyncio.gather(*chat.env.tasks - before)
    return "\n".join(plain(out.reply.text) for out in chat.sent[start:])


async def main(path, embeddings):
    cases = [json.loads(row) for row in Path(path).read_text("utf-8").splitlines() if row.strip()]
    overhearing.HEAD_START_SECONDS = 0
    with tempfile.TemporaryDirectory() as home:
        async with chatting(Path(home), ask={"embeddings": embeddings}) as chat:
            await chat.env.note_search.prepare()
            for n, case in enumerate(cases):
                room, name = RoomId("test", f"#room{n}"), f"learner{n}"
                chat.env.transcript.open(room, room.name)
                earlier = [
                    await tell(chat, each, name, room=room) for each in case.get("before", ())
                ]
                if case.get("named", True):
                    reply = await tell(chat, case["say"], name, room=room)
                else:
                    reply = await overhear(chat, case["say"], name, room)
                print(json.dumps(case | {"earlier": earlier, "reply": reply}, ensure_ascii=False))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], "--keywords" not in sys.argv))
