"""Nobody is marked for the bot's own delay, and nothing is sent that is no longer true."""

import asyncio

import pytest

from bot.core.messages import Audience
from bot.core.platform import settled
from bot.course.engine import pace
from bot.course.engine.lesson import StepKind
from bot.text import plain
from tests.course.classroom.dialogue import NAMES, class_at, marks
from tests.support.learner import state_of

pytestmark = pytest.mark.looptime


class Throttle:
    """Makes a chat send one reply every so many seconds. `out` has those that went."""

    def __init__(self, chat, seconds):
        self.out, self._queue = [], asyncio.Queue()
        chat.deliver = self._deliver
        chat.env.spawn(self._send(seconds))

    def _deliver(self, outgoing):
        if outgoing.reply.audience is Audience.RECEIPT or outgoing.reply.values:
            return settled(False)  # receipts cost no line, and many results share one
        result = asyncio.get_running_loop().create_future()
        self._queue.put_nowait((outgoing, result))
        return result

    async def _send(self, seconds):
        while True:
            outgoing, result = await self._queue.get()
            await asyncio.sleep(0 if result.done() else seconds)
            if not result.done():
                self.out.append(outgoing)
                result.set_result(True)

    def texts(self, words, to=None):
        theirs = (out for out in self.out if to is None or (out.to and out.to.name == to))
        return [out.reply.text for out in theirs if words in plain(out.reply.text)]


async def until(condition):
    async with asyncio.timeout(3600):
        while not condition():
            await asyncio.sleep(1)


async def test_thirty_learners_who_each_wait_for_a_tip_all_get_to_solve_it(home):
    async def work(name):
        for tips, x in enumerate((6, 7), start=1):
            await chat.say(f"!add {x},1", name)
            await until(lambda tips=tips: len(slow.texts("slope is still", name)) == tips)
            await asyncio.sleep(8)
        await chat.say("!add 30,1", name)

    names = [f"n{n}" for n in range(30)]
    async with class_at(home, StepKind.EXERCISE) as chat:
        slow = Throttle(chat, 4)
        await asyncio.gather(*map(work, names))
        await until(lambda: slow.texts("One way"))
        assert [marks(chat, name) for name in names] == [[("break-it", True, "")]] * 30


async def test_a_new_try_withdraws_the_tip_for_the_last(home):
    async with class_at(home, StepKind.EXERCISE) as chat:
        slow = Throttle(chat, 10)
        for x in (6, 7, 30):
            await chat.say(f"!add {x},1")
        await asyncio.sleep(40)
        assert slow.texts("slope is still") == [] and slow.texts("That does it")


async def test_when_a_mentor_moves_on_only_those_who_had_their_tip_in_time_are_marked(home):
    async with class_at(home, StepKind.EXERCISE) as chat:
        await chat.say("!add 6,1", "ana")
        slow = Throttle(chat, 20)
        await chat.say("!add 6,1", "bo")
        await chat.say("!add 6,1", "cy")
        await chat.say("!hint", "cy")
        await asyncio.sleep(21)
        await chat.say("!next", "teacher")
        await asyncio.sleep(100)
        assert len(slow.texts("slope is still")) == 1 and slow.texts("Hint") == []
        assert [marks(chat, name)[1:] for name in NAMES] == [[("break-it", False, "")], [], []]


async def test_a_question_waits_for_a_hint_and_leaves_time_to_use_it(home):
    async with class_at(home, StepKind.CHOICE) as chat:
        slow = Throttle(chat, 200)
        await chat.say("a")
        await chat.say("!hint")
        await until(lambda: slow.texts("Hint 1"))
        await asyncio.sleep(30)
        await chat.say("!a b")
        await until(lambda: marks(chat, "ana"))
        assert marks(chat, "ana") == [("longer", True, "")]


async def test_a_question_has_its_whole_time_once_it_is_out_and_is_not_sent_once_closed(home):
    async with class_at(home, StepKind.TRY) as chat:
        slow = Throttle(chat, 300)
        await chat.say("!next", "teacher")
        await asyncio.sleep(360)
        assert slow.texts("Which flowers") and state_of(chat).open_card.kind is StepKind.CHOICE
        await chat.say("!lesson goto 2", "teacher")
        await until(lambda: state_of(chat).open_card)
        await chat.say("!next", "teacher")
        await until(lambda: slow.texts("What is"))
        assert slow.texts("Exercise:") == []


async def test_a_tip_that_never_goes_out_cannot_hold_the_class_for_ever(home):
    async with class_at(home, StepKind.EXERCISE) as chat:
        await chat.say("!add 30,1", "bo")
        Throttle(chat, 10**6)
        await chat.say("!add 6,1")
        await asyncio.sleep(pace.MOST_DELAY + 5)
        assert state_of(chat).open_card is None
        assert [len(marks(chat, name)) for name in ("ana", "bo")] == [1, 2]
