"""The engine's moves. A turn works on its own copy of the state, and collects the effects."""

from dataclasses import dataclass, field, replace

from bot.course.engine import pace, secrecy, wording
from bot.course.engine.cards import Card
from bot.course.engine.effects import Effect, Finished, Grade, Marked, Prepare, Say, Score, Tally
from bot.course.engine.lesson import CHECKS, MARKED, QUESTIONS, TASKS, Lesson, StepKind
from bot.course.engine.marking import mark
from bot.course.engine.state import Attendee, PauseReason, Phase, Secrecy, State
from bot.text import plain

SPLIT = (0.3, 0.65)  # the shares of right answers between which a discussion helps


@dataclass(slots=True)
class Turn:
    lesson: Lesson
    state: State
    now: float
    effects: list[Effect] = field(default_factory=list)

    def finishers(self) -> set[str]:
        """Those who have done what the open card asks, as far as the room may know.

        The pace and the live count follow this, so whether an unseen try succeeded is left out.
        """
        state, card = self.state, self.state.open_card
        judged = card is not None and card.kind is StepKind.EXERCISE and not state.solo
        return {
            person
            for person, attendee in state.attendees.items()
            if attendee.vote not in ("", wording.TRIED)
            and (attendee.secrecy is Secrecy.OPEN or not judged)
        }

    def say(
        self, text: str, *, extra: float = 0, picture: bool = False, asks: bool = False
    ) -> None:
        """Speak, and set the timer to the time it takes to read, and `extra` on top."""
        state = self.state
        text, state.lead_in = f"{state.lead_in} {text}".lstrip(), ""
        state.ticket += 1
        say = Say(text, state.ticket, picture, asks)
        state.unsent, state.deadline = (*state.unsent, say), None
        state.wait = pace.reading(text, state.words_per_minute, picture=picture) + extra
        self.effects.append(say)

    def goto(self, step: int) -> None:
        state = self.state
        state.step, state.deadline = step, None
        # What is still on its way belongs to the step that is left, as do its picture and buttons.
        state.unsent = tuple(Say(say.text, say.ticket) for say in state.unsent)
        if step < len(self.lesson.steps):
            state.phase = Phase.PREPARING
            self.effects.append(Prepare(step))
        else:
            state.phase, state.card, state.unsent = Phase.DONE, None, ()
            self.effects.append(Finished())

    def open(self, card: Card) -> None:
        state = self.state
        state.card, state.phase = card, Phase.OPEN
        state.opened, state.round, state.hints = state.opened + 1, 1, 0
        state.first_count = None
        if card.kind is StepKind.ROLL:  # whoever spoke during the welcome has answered it
            for person, attendee in state.attendees.items():
                if attendee.listed:
                    state.attendees[person] = replace(attendee, vote=wording.PRESENT, round=1)
        self.ask(card, wording.card_message(card, solo=state.solo), picture=card.picture)

    def ask(self, card: Card, text: str, *, picture: bool = False) -> None:
        self.state.since, self.state.nudged = self.now, False
        self.say(text, extra=pace.LIMIT[card.kind], picture=picture, asks=True)

    def hurry(self) -> None:
        """Close early once everyone who is here has answered, with a moment to think again."""
        state, card = self.state, self.state.open_card
        if card is None or state.deadline is None or state.paused:
            return
        here = {p: s for p, s in state.attendees.items() if self.now - s.seen < pace.PRESENT}
        awaited = {p for p, attendee in here.items() if not attendee.mentor} or set(here)
        done = {p for p in self.finishers() if state.attendees[p].round == state.round}
        if not awaited or awaited - done:
            if card.kind is StepKind.EXERCISE and done and len(state.votes()) > len(awaited) / 2:
                state.deadline = min(state.due, self.now + pace.GIVEN_UP)
            return
        grace = pace.PLAY if card.kind in TASKS else pace.SECOND_THOUGHTS
        grace = pace.ARRIVALS if state.opened == 1 else grace
        state.busy_until = min(state.busy_until, self.now + pace.AFTER_COMMAND)
        state.deadline = state.due = min(state.due, self.now + grace)

    def close(self, *, may_discuss: bool) -> None:
        """Mark the open card, say what there is to say, and go on."""
        state, card, votes = self.state, self.state.open_card, self.state.votes()
        assert card is not None
        text = ""
        if card.kind in QUESTIONS:
            counted = secrecy.counted(state, lambda vote: mark(card, vote).right)
            marks = [mark(card, vote) for vote in counted.votes]
            count = Score(sum(each.right for each in marks), len(marks))
            if may_discuss and state.round == 1 and _is_split(count):
                return self._discuss(count if counted.complete else None)
            among: wording.Among = "all" if counted.complete else "open"
            if state.first_count and not counted.complete:
                count, among = state.first_count, "first"
            grades = (_grade(card, person, vote) for person, vote in votes.items())
            self.effects.append(Marked(card, tuple(grades), count))
            if state.solo:
                text = wording.own_verdict(card, marks)
            else:
                text = wording.verdict(card, marks, count, among, turn=state.opened)
        elif card.kind is StepKind.EXERCISE:
            grades = (Grade(person, vote == wording.SOLVED) for person, vote in votes.items())
            self.effects.append(Marked(card, tuple(grades)))
            text = wording.exercise_closed(card, secrecy.counted(state), solo=state.solo)
        elif card.kind is StepKind.GUESS and not state.solo:
            text = wording.guesses(card, secrecy.counted(state))
        elif card.kind is StepKind.ROLL and votes:
            text = f"{len(votes)} here, so let's begin. {wording.LATECOMERS}"
        elif card.kind in CHECKS and votes and not state.solo:
            state.lead_in = f"{len(votes)} with me, thanks." if len(votes) > 1 else "Thanks."
        self.withdraw()
        return self.say(text) if text else self.goto(state.step + 1)

    def _discuss(self, count: Score | None) -> None:
        state = self.state
        text = wording.DISCUSS_AGAIN if state.has_discussed else wording.DISCUSS
        state.round, state.has_discussed, state.first_count = 2, True, count
        state.attendees = {
            p: replace(attendee, talked_since=False) for p, attendee in state.attendees.items()
        }
        self.say(text, extra=pace.DISCUSSION, asks=True)

    def break_off(self) -> None:
        """Leave the open card for somewhere else. Answers that were given are marked first."""
        card = self.state.open_card
        unseen = any(self.state.attendees[p].secrecy is Secrecy.HIDDEN for p in self.state.votes())
        if card and card.kind in MARKED and (self.finishers() or unseen):
            self.close(may_discuss=False)
        self.withdraw()

    def withdraw(self) -> None:
        """Take the open card away, if there is one, with its votes."""
        state = self.state
        if state.open_card:
            self.tally(closed=True)
            state.phase = Phase.READING
            state.unsent = tuple(say for say in state.unsent if not say.asks)
            state.attendees = {
                person: Attendee(each.name, each.mentor, each.seen, listed=each.listed)
                for person, each in state.attendees.items()
            }

    def tally(self, *, closed: bool = False) -> None:
        if card := self.state.open_card:
            did = "here" if card.kind in CHECKS else "done" if card.kind in TASKS else "answered"
            self.effects.append(Tally(self.state.opened, f"{len(self.finishers())} {did}", closed))

    def pause(self, why: PauseReason) -> None:
        self.state.paused = why
        self.state.deadline = self.now + pace.ABANDONED if why == "silence" else None

    def resume(self) -> None:
        """Say again what may not have arrived, and the open question, whose votes stand."""
        state, card = self.state, self.state.open_card
        why, state.paused = state.paused, None
        unsent, state.unsent = state.unsent, ()
        state.mentor_until = state.busy_until = state.explained_until = 0
        greeting = wording.RESUMED[why or "mentor"]
        if card:
            if state.solo and why == "away":
                greeting = wording.unfinished(self.lesson.title)
            for say in unsent:
                if not say.asks:
                    self.say(say.text)
            if state.round > 1 and card.kind in QUESTIONS:
                greeting = f"{greeting} {wording.DISCUSS}"
            question = wording.card_message(card, solo=state.solo)
            return self.ask(card, f"{greeting} {question}", picture=card.picture)
        self.say(greeting)
        for say in unsent:
            if say.text not in wording.RESUMED.values():
                self.say(say.text, picture=say.picture)
        return self.goto(state.step) if state.phase is Phase.PREPARING else None


def _is_split(count: Score) -> bool:
    enough = count.answered >= wording.MIN_ANSWERS
    return enough and SPLIT[0] <= count.right / count.answered <= SPLIT[1]


def _grade(card: Card, person: str, vote: str) -> Grade:
    marked = mark(card, vote)
    return Grade(person, marked.right, plain(marked.slip.text) if marked.slip else "")
