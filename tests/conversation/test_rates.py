"""The answer rates of docs/doubts.md; `-s` prints them.

The questions are model-written, without sight of the notes, and model-labelled with the notes that
answer them, and with the `kind` of any other reading that does.
Never copy one into a note: the rates would mean nothing.
"""

import json
from collections import Counter
from pathlib import Path

import pytest

from tests.support.chat import chatting

ROWS = Path(__file__).with_name("questions.jsonl").read_text("utf-8").splitlines()


@pytest.mark.parametrize(("embeddings", "right", "wrong"), [(True, 0.85, 0.05), (False, 0.6, 0.1)])
async def test_rates(tmp_path, monkeypatch, embeddings, right, wrong):
    monkeypatch.setattr("bot.conversation.notes.note_search.PATIENCE_SECONDS", 250)
    course, off = Counter(), Counter()
    async with chatting(tmp_path, ask={"embeddings": embeddings}) as chat:
        for case in map(json.loads, ROWS):
            reply = await chat.reply(f"!ask {case['q']}")
            fits = reply.values.get("note") in case["notes"]
            fits = fits or reply.values.get("read_as", "command") == case.get("kind")
            tally = off if case["topic"] == "out-of-scope" else course
            tally["declined" if reply.refused else "right" if fits else "wrong"] += 1
    print(f"\nembeddings={embeddings}: in the course {dict(course)}, outside it {dict(off)}")
    assert course["right"] >= right * course.total()
    assert course["wrong"] <= wrong * course.total()
    assert off["wrong"] <= 0.1 * off.total()
