"""Nobody can work out a hidden vote, and nothing off the record is kept."""

from collections import defaultdict
from itertools import product
from random import Random

import pytest

from bot.core.messages import Via
from bot.course import report
from bot.course.engine import effects, events
from bot.course.engine.advance import advance
from bot.course.engine.cards import AnswerOption, Card, Task
from bot.course.engine.lesson import Lesson, Step, StepKind
from bot.course.engine.state import Secrecy, State
from bot.privacy import store
from bot.transcript.pages.room_site import RoomSite
from tests.course.classroom.dialogue import NAMES, class_at, during, marks, opens, public
from tests.support.chat import CLASS, chatting, person
from tests.support.learner import Learner, attend, state_of

pytestmark = pytest.mark.looptime

OPTIONS = (
    AnswerOption("up", "Not up."),
    AnswerOption("down", right=True),
    AnswerOption("flat", "Not flat."),
)
SLIP = AnswerOption("flipped", "Mind the sign.", value=-1)
TASK = Task("!sigmoid 5", goals=(("you.p > 0.5", "Higher."),))
CARDS = {  # each with what people may send, of which the first is right
    "choice": (Card(StepKind.CHOICE, "Which?", options=OPTIONS), ("b", "a", "c")),
    "number": (Card(StepKind.NUMBER, "How much?", options=(SLIP,), answer=1), ("1", "-1", "7")),
    "word": (Card(StepKind.WORD, "Which?", options=OPTIONS), ("down", "up", "round")),
    "guess": (Card(StepKind.GUESS, "Which?", options=OPTIONS), ("b", "a", "c")),
    "estimate": (Card(StepKind.GUESS, "How much?"), ("1", "2", "9")),
    "exercise": (Card(StepKind.EXERCISE, "Do it.", task=TASK), ("0.9", "0.1")),
}


def seen_by_room(card, *rounds):
    """All that others could see of an activity, and when. A round lists (who, hidden, text)."""
    lesson = Lesson("t", "T", (Step(card.kind), Step(StepKind.SAY)))
    state, now, seen = State(), 0.0, []

    def happen(event):
        nonlocal state
        state, emitted = advance(lesson, state, event, now)
        for effect in emitted:
            if isinstance(effect, effects.Say | effects.Tally):
                seen.append((now, effect))
            elif isinstance(effect, effects.Marked):
                seen.append(effect.count)
        if state.unsent and state.open_card:
            happen(events.Delivered(state.ticket))

    happen(events.Prepared(0, card))
    for number, acts in enumerate(rounds, start=1):
        for name, hidden, text in acts if state.open_card else ():
            now += 1
            who = events.Speaker(name, name, secrecy=Secrecy.HIDDEN if hidden else Secrecy.OPEN)
            happen(
                events.Ran(who, "sigmoid", {"p": float(text)})
                if card.task
                else events.Voted(who, text)
            )
        while state.open_card and state.round == number:
            now = state.deadline
            happen(events.Tick())
    return tuple(seen)


@pytest.mark.parametrize("kind", CARDS)
@pytest.mark.parametrize("seed", range(10))
def test_every_hidden_vote_could_have_been_another(kind, seed):
    """Among the worlds that look alike to someone, no other person's hidden vote is settled."""
    dice, (card, texts) = Random(f"{kind} {seed}"), CARDS[kind]
    if (size := seed % 5 + 1) == 5:
        texts = texts[:2]
    hidden = [f"h{n}" for n in range(size)]
    openly = [(f"o{n}", False, dice.choice(texts)) for n in range(dice.randint(0, 5))]
    alike = defaultdict(list)
    for world in product(texts, repeat=size):
        first = [*openly, *zip(hidden, [True] * size, world, strict=True)]
        for second in texts[:2]:  # if there is a discussion, one of them votes again
            view = seen_by_room(card, first, [(hidden[0], True, second)])
            discussed = "split" in repr(view)
            votes = [*zip(hidden, world, strict=True), *[(hidden[0], second)] * discussed]
            for observer in ("outsider", *hidden):
                own = tuple(vote for name, vote in votes if name == observer)
                alike[observer, own, view].append([v for name, v in votes if name != observer])
    for (observer, _, view), worlds in alike.items():
        for possible in map(set, zip(*worlds, strict=True)):
            assert len(possible) > 1, (observer, view)
            assert card.kind is StepKind.GUESS or texts[0] in possible, (observer, view)


@pytest.mark.parametrize(
    ("openly", "hidden", "words"),
    [
        ("bbba", "", "3 of 4 got it."),
        ("bbba", "c", "In the channel, 3 of 4 got it."),
        ("", "bbbbbac", "5 of 7 got it."),
        ("", "bbbbbbb", "The answer is (b) down. Well done if you had it."),
        ("", "bbaacc", "Before the discussion, 2 of 6 got it."),
    ],
)
def test_the_room_hears_a_count_wherever_that_is_safe(openly, hidden, words):
    votes = [(str(n), n >= len(openly), vote) for n, vote in enumerate(openly + hidden)]
    assert seen_by_room(CARDS["choice"][0], votes, [])[-1][1].text.startswith(words)


def pages(chat):
    site = RoomSite(chat.env.minutes, CLASS, served=False)
    (lesson,) = site.lessons().values()
    return str(site.outline(lesson)), site.minutes(lesson)


@pytest.mark.parametrize("how", [{"private": True}, {"via": Via.BUTTON}, {"via": Via.SLASH}])
async def test_two_open_votes_and_a_hidden_one(home, how):
    async def record(vote):
        (home / "mentorbot.db").unlink(missing_ok=True)
        async with class_at(home, StepKind.CHOICE) as chat:
            for name in NAMES[:2]:
                await chat.say("b", name)
            await chat.say(f"!a {vote}", "cy", **how)
            said = await during(chat, 4)
            assert "The answer is (b)" in said[0] and marks(chat, "cy")[0][1] == (vote == "b")
            return said, chat.prompts, pages(chat)[0], chat.env.minutes.of(1).results

    assert await record("a") == await record("b") == await record("c")


async def test_an_erasure_changes_no_count(home):
    async with class_at(home, StepKind.CHOICE, [*NAMES, "di"]) as chat:
        await attend(chat, [*map(Learner, NAMES), Learner("di", right=False)])
        outline, minutes = pages(chat)
        await chat.say("!forgetme", "di")
        await chat.say("!forgetme yes", "di")
        assert marks(chat, "di") == [] and "3 of 4 got it" in chat.log()
        assert "3 of 4 right" in outline and "3 of 4 got it" in minutes
        assert pages(chat) == (
            outline,
            minutes.replace(", <bdi>di</bdi>", "").replace("(4)", "(3)"),
        )


@pytest.mark.parametrize(
    ("kind", "line"),
    [
        (StepKind.ROLL, "[off] hello"),
        (StepKind.ROLL, "[off] !here"),
        (StepKind.GUESS, "[off] b"),
        (StepKind.CHECK, "[off] no"),
        (StepKind.TRY, "!predict [off] 7351 1"),
        (StepKind.CHOICE, "[off] c"),
        (StepKind.CHOICE, "!a [off] c"),
        (StepKind.CHOICE, "[off] !hint"),
        (StepKind.EXERCISE, "[off] !add 7351,1"),
        (StepKind.NUMBER, "[off] 7351"),
    ],
)
@pytest.mark.parametrize("private", [False, True])
async def test_someone_whose_only_line_is_off_the_record_leaves_no_trace(home, kind, line, private):
    async with class_at(home, kind) as chat:
        await chat.say(line, "zelda", private=private)
        assert "zelda" not in "".join(pages(chat)) + repr(report.of(chat.env, CLASS))
        await attend(chat, [*map(Learner, NAMES)])
        await chat.say("!quiz own")
        record = chat.log() + "".join(pages(chat)) + repr(report.of(chat.env, CLASS))
        assert "zelda" not in record and "7351" not in record and "Why not" not in record
        for count in ("3 here", "3 for (a). ", "3 with me", "3 of 3 got it", "3 people solved it."):
            assert count in record
        kept = store.rows_of(chat.env.db, person("zelda").id, 0)
        assert not {"attendance", "answers"} & kept.keys()


async def test_a_later_line_on_the_record_counts_for_attendance(home):
    async with class_at(home, StepKind.CHOICE) as chat:
        await chat.say("[off] b", "zelda")
        await chat.say("hello", "zelda")
        assert chat.env.minutes.of(1).attendance == (*NAMES, "zelda")


@pytest.mark.parametrize("private", [False, True])
async def test_the_rooms_latest_model_is_never_a_private_one(home, private):
    async with chatting(home) as chat:
        points = "!train 1,cat; 2,dog; 3,cat; 4,dog; 5,dog"
        await chat.say(points if private else f"[off] {points}", "bo", private=private)
        assert "need a model" in await chat.say("!quiz own")
        await chat.say("!train flowers", "cy")
        await chat.say(points if private else f"[off] {points}", "bo", private=private)
        await chat.say("!quiz own")
        assert state_of(chat).open_card.answer == 8


async def test_a_lent_model_does_not_put_the_learners_own_on_the_record(home):
    async with class_at(home, StepKind.CHECK) as chat:
        await chat.say("[off] !train 1,zebra; 2,zebra; 3,okapi; 4,okapi")
        await attend(chat, [*map(Learner, NAMES)], until=opens(StepKind.NUMBER))
        await chat.say("!lesson stop", "teacher")
        start = len(chat.sent)
        await chat.say("!eval", "bo")
        assert "okapi" not in " ".join(public(chat, start))
        assert "okapi" in await chat.say("[off] !predict 4")
        assert "okapi" not in chat.log()
