from collections import Counter

import numpy as np
import pytest

from bot.conversation.ideas import glossary
from bot.conversation.ideas.follow_ups import cue
from bot.conversation.ideas.phrases import NOTE_OF_COMMAND, WITH_SUBJECT
from bot.conversation.notes import Note, read_notes
from bot.conversation.notes.keywords import without_numbers
from bot.conversation.notes.note_index import NoteIndex, SearchResult
from bot.conversation.notes.note_search import SHIPPED_NOTES, NoteSearch, read_note_files
from tests.conversation.talk import tell
from tests.support.chat import chatting

NOTES = {n.question: n for ns in read_note_files(sorted(SHIPPED_NOTES.glob("*.md"))) for n in ns}
OURS = """
## What is log loss?
The answer.

Plot: `!sigmoid`

### Why
The reason.
### Simpler
The easy one.
### Example
The numbers.
"""


@pytest.fixture
def our_note(tmp_path):
    (tmp_path / "notes").mkdir(exist_ok=True)
    (tmp_path / "notes" / "ours.md").write_text(OURS)


async def last_of(chat, *lines, **fields):
    return [await tell(chat, line, **fields) for line in lines][-1]


@pytest.mark.parametrize(
    ("lines", "shown"),
    [
        (["but why?"], "The reason."),
        (["thanks", "how come"], "The reason."),
        (["explain again"], "The easy one."),
        (["how do you calculate it?"], "The numbers."),
        (["plain english please, I was never good at algebra"], "The easy one."),
        (["maybe a farming example"], "The numbers."),
        (["eli5"], "The easy one."),
        (["I don't get it", "still confused"], "The numbers."),
        (["i dont understand log loss"], "The easy one."),
        (["could you give me an example pls"], "The numbers."),
        (["tell me more", "what else?"], "The numbers."),
        (["example?", "another example"], 'no other example for "What is log loss?"'),
        (["why", "step by step?"], 'You can say "simpler", "an example" or "ask a mentor"'),
        (["why", "why", "yes"], "The easy one."),
        (["show me a picture"], "!sigmoid"),
    ],
)
async def test_follow_ups_go_through_a_notes_layers(chat, our_note, lines, shown):
    assert shown in await last_of(chat, "what is log loss?", *lines)


@pytest.mark.parametrize(
    ("lines", "shown"),
    [
        (["explain cross-entropy more simply"], "What is log loss? — The easy one."),
        (["give me an example of log loss"], "What is log loss? — The numbers."),
        (["!loss 0.9 1", "why?"], "What is log loss? — The answer."),
        (["!loss 0.9 1", "why?", "why?"], "The reason."),
        (["what is overfitting?", "how do i fix it?"], "How do I fix overfitting?"),
        (["what is recall?", "how is that different from accuracy?"], "Accuracy is the share"),
        (["what is recall?", "what is inertia?", "whats the difference?"], "Inertia is the sum"),
        (["what is the sigmoid?", "what is its derivative?"], "derivative of the sigmoid? —"),
        (["what is recall?", "no, thats not what i asked"], "ask a mentor"),
    ],
)
async def test_the_subject_is_named_or_comes_from_the_last_turn(chat, our_note, lines, shown):
    assert shown in await last_of(chat, *lines)


@pytest.mark.parametrize("line", ["why?", "can you explain that more simply?"])
async def test_a_bare_follow_up_is_never_a_doubt(chat, line):
    assert "Which idea" in await tell(chat, line)
    assert "No doubts" in await chat.say("!doubts")


@pytest.mark.parametrize(
    "line", ["how many examples do I need", "is a simpler model better?", "how much of the maths"]
)
def test_an_ordinary_question_asks_for_no_layer(line):
    assert cue(line, WITH_SUBJECT)[0] == ""


async def test_a_mentor_gets_the_first_question_unless_it_was_off_record(chat, our_note):
    await last_of(chat, "!ask [off] what is log loss?", "derive it", "ask a mentor", by="bo")
    assert "No doubts" in await chat.say("!doubts")
    assert "doubt 1" in await last_of(chat, "whats log loss?", "derive it", "ask a mentor")
    assert "whats log loss?" in await chat.say("!doubts")


@pytest.mark.parametrize(
    ("sentence", "shown"),
    [
        ("what does Σ mean?", ["add up"]),
        ("what does σ stand for", ["What is the sigmoid?"]),
        ("what is θ0", ["What is the bias term?"]),
        ("what is the mean", ["sum of the values"]),
        ("so is b the threshold?", ["not the same", "The bias", "The threshold"]),
        ("is theta0 the same as the intercept?", ["two names"]),
        ("is relu the same as an activation function", ["special case"]),
        ("unsupervised vs reinforcement", ["no right answers", "rewards"]),
        ("diff between precision and recall", ["How do precision and recall differ?"]),
    ],
)
async def test_terms_are_defined_and_compared(chat, sentence, shown):
    said = await tell(chat, sentence)
    assert [part for part in shown if part not in said] == []


def test_the_glossary_and_the_commands_lead_to_notes():
    headings = {term.note for term in glossary.TERMS} | set(NOTE_OF_COMMAND.values())
    assert headings - set(NOTES) == set()
    assert {term.kind_of for term in glossary.TERMS} - {t.names[0] for t in glossary.TERMS} == {""}


def test_each_name_leads_to_its_own_term():
    names = [(name, term) for term in glossary.TERMS for name in term.names]
    assert [name for name, term in names if glossary.split(name)[0] != [term]] == []
    assert max(Counter(name for name, _ in names).values()) == 1


@pytest.fixture
def undecided(monkeypatch):
    """The search cannot tell a note from an intent, for any sentence about zorblax."""
    find = NoteSearch.find

    async def close(self, question, group, without=()):
        if "zorblax" not in question:
            return await find(self, question, group, without)
        headings = ("What is recall?", "Give the reason for the last answer")
        rivals = tuple(n for h in headings for n in self.notes() if n.question == h)
        return SearchResult(None, rivals, rivals)

    monkeypatch.setattr(NoteSearch, "find", close)


@pytest.mark.parametrize(
    ("choice", "shown"),
    [("yes", "What is recall? —"), ("the second one", "The reason."), ("neither", "doubt 1")],
)
async def test_close_readings_are_asked_about(chat, our_note, undecided, choice, shown):
    assert "Do you mean" in await last_of(chat, "what is log loss?", "is it for zorblax?")
    assert "No doubts" in await chat.say("!doubts", by="teacher")
    assert shown in await tell(chat, choice)


async def test_a_note_on_the_same_topic_is_only_offered(tmp_path):
    async with chatting(tmp_path, ask={"embeddings": True}) as chat:
        await chat.env.note_search.prepare()
        said = await tell(chat, "is cross validation biased when my patients come in families?")
        assert "On the same topic" in said
        assert "Cut the data" not in said


async def test_a_short_question_takes_its_subject_from_the_last_note(tmp_path):
    async with chatting(tmp_path, ask={"embeddings": True}) as chat:
        await chat.env.note_search.prepare()
        for n, (first, then, shown) in enumerate(
            [
                ("what is the learning rate?", "and too small?", "rate is too small? —"),
                ("what is k-means?", "does it always converge?", "When does k-means stop? —"),
                ("what is the learning rate?", "how do i cook rice", "won't guess"),
            ]
        ):
            assert shown in await last_of(chat, first, then, by=f"learner{n}")


def test_numbers_do_not_sway_the_search():
    assert without_numbers("try 4.5, -1 and 72%") == without_numbers("try 9 and 1e-3")
    assert without_numbers("why 0.693 with l2 and 1/2") == "why 0.693 with l2 and 1/2"


def test_a_hidden_intent_takes_no_part_in_the_fit():
    class Letters:
        def one(self, text):
            counts = np.bincount([ord(letter) % 32 for letter in text], minlength=32)
            return counts / np.linalg.norm(counts)

        def many(self, texts, keep):
            return np.array([self.one(text) for text in texts])

    notes = read_notes("## apple pie\nA.\n## green salad\nB.\n## fish soup\nC.")
    scores = [
        NoteIndex([[*notes, Note(hidden, action="x")]], Letters()).scores("apple", "", [hidden])
        for hidden in ("aplep", "zzzzz")
    ]
    assert scores[0] == pytest.approx(scores[1])
