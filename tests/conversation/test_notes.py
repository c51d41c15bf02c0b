import re
from collections import Counter

import pytest

from bot.conversation.notes.note_search import SHIPPED_NOTES, read_note_files

NOTES = [note for notes in read_note_files(sorted(SHIPPED_NOTES.glob("*.md"))) for note in notes]
ANSWERS = [note for note in NOTES if note.answer]
SCRIPTS = {tuple(re.findall(r"`(![^`]+)`", note.attempt)) for note in ANSWERS}
PLOTS = {note.plot for note in ANSWERS if note.plot}


def test_each_note_is_short_and_has_something_to_try():
    assert len(ANSWERS) >= 200
    assert [n.question for n in ANSWERS if len(n.answer) > 360 or "`!" not in n.attempt] == []


def test_no_answer_opens_with_a_bare_yes_or_no():
    """The learner may have asked the opposite way round."""
    assert [note.question for note in ANSWERS if re.match(r"(Yes|No)\b[.,:]", note.answer)] == []


def test_no_wording_leads_to_two_notes():
    counts = Counter(wording.lower().rstrip("?") for note in NOTES for wording in note.questions)
    assert [wording for wording, times in counts.items() if times > 1] == []


@pytest.mark.parametrize("script", sorted(SCRIPTS), ids=" ".join)
async def test_what_a_note_says_to_try_works(chat, script):
    for line in script:
        assert [reply.text for reply in await chat.replies(line) if reply.refused] == []
    assert chat.sent


@pytest.mark.parametrize("line", sorted(PLOTS))
async def test_a_notes_plot_is_drawn(chat, line):
    assert (await chat.reply(line)).picture
