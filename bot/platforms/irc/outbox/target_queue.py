"""All that waits for one channel or one person, and how it becomes lines.

Broadcasts, such as a lesson, go whole and in order, with their plots. Answers wait in a queue
for each person, and those take turns. An answer's plot is drawn once no text is waiting.
"""

from collections import deque
from dataclasses import dataclass, field, replace
from itertools import count

from bot import limits
from bot.platforms.irc.outbox.delivery import Delivery, Line
from bot.platforms.irc.outbox.layout import clip, cut, lines_for, size

PER_PERSON_LIMIT = limits.WAITING_COMMANDS + 10  # so that a long paste is answered in full
STALE_SECONDS = 30.0
_BETWEEN = " | "


@dataclass(eq=False, slots=True)
class QueuedReply:
    """One reply, or what is left of it."""

    text: str
    short: str
    delivery: Delivery
    rows: list[str] = field(default_factory=list)  # its text plot
    person: str = ""  # the id of whom it answers; empty in a broadcast
    name: str = ""  # how to address them; empty in private
    asked: object = None  # the same for all replies to one command
    skipped: int = 0  # in a note about answers that were left out, how many

    def form(self, *, short: bool) -> str:
        return self.short if short else self.text


@dataclass(eq=False, slots=True)
class _Plot:
    rows: list[str]
    replies: list[QueuedReply]  # the answers that it belongs to
    updated_at: float  # when it was queued, or its last row went
    sent: int = 0
    latest: bool = False  # it took the place of an earlier one


class TargetQueue:
    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._broadcasts: deque[QueuedReply] = deque()
        self._answers: dict[str, deque[QueuedReply]] = {}  # in the order of their turns
        self._plots: list[_Plot] = []
        self._broadcast_next = False
        self._last_answers: list[QueuedReply] = []  # the answers in the latest line
        self.answered_at = float("-inf")  # when the latest line of answers went

    def __bool__(self) -> bool:
        return bool(self.has_text or self._plots)

    @property
    def has_text(self) -> bool:
        return bool(self._broadcasts or self._answers)

    @property
    def answers(self) -> int:
        return sum(map(len, self._answers.values()))

    @property
    def drawing(self) -> bool:
        """Whether the next line is a row of a plot."""
        return not self._answers and not (self._broadcasts and self._broadcasts[0].text)

    def add(self, reply: QueuedReply) -> None:
        queue = (
            self._answers.setdefault(reply.person, deque()) if reply.person else self._broadcasts
        )
        if len(queue) < PER_PERSON_LIMIT:
            if not self._answers:
                self._broadcast_next = True
            queue.append(reply)
            return
        reply.delivery.fail()
        if reply.person:
            skipped = queue.pop().skipped + 1 if queue[-1].skipped else 1
            text = (
                f"your commands came faster than I can reply, so I left out {skipped} of the "
                "answers. The commands did run."
            )
            queue.append(replace(_note(reply, text), delivery=Delivery(), skipped=skipped))

    def drop_withdrawn(self) -> None:
        """Forget what is left of the replies that nobody wants any more."""
        for replies in self._queues():
            for reply in [reply for reply in replies if not reply.delivery.wanted]:
                replies.remove(reply)
        self._answers = {person: queue for person, queue in self._answers.items() if queue}
        self._plots = [plot for plot in self._plots if plot.replies]

    def lines(self, width: int, *, short: bool) -> float:
        """About how many lines the words need, in full or else shortened and packed."""
        broadcasts = sum(
            lines_for(reply.text, width) + len(reply.rows) for reply in self._broadcasts
        )
        texts = (
            _address([i], i.form(short=short)) for queue in self._answers.values() for i in queue
        )
        return broadcasts + sum(
            size(text) / width if short else lines_for(text, width) for text in texts
        )

    def expects_more(self, width: int) -> bool:
        """Whether to expect more: a plot is next, or others' answers that don't fill a line yet."""
        if not self.has_text:
            return True
        others = self._answers.keys() - {reply.person for reply in self._last_answers}
        return bool(others) and not self._broadcasts and self.lines(width, short=True) < 1

    def take(self, width: int, now: float, *, pack: bool, short: bool) -> Line:
        """The next line. The lesson and the answers take turns."""
        if self._broadcasts and (self._broadcast_next or not self._answers):
            self._broadcast_next, self._last_answers = False, []
            return self._broadcast(width)
        if not self._answers:
            return self._plot_row(width, now)
        self._broadcast_next, self.answered_at = True, now
        if not pack:
            return self._answer(width, now, short=False)
        text, replies = self._pack(width, short=False)
        if short and len(replies) < self.answers:
            text, replies = self._pack(width, short=True)
        if not replies:
            return self._answer(width, now, short=short)
        self._last_answers, line = replies, _line(text, replies)
        for reply in replies:
            self._answered(reply, now)
        return line

    def drop_stale_plots(self, now: float) -> None:
        """Once a plot has waited too long, give up all that have waited half as long."""
        if not self._plots:
            return
        begun = [plot for plot in self._plots if plot.sent]  # the note must not cut through one
        if all(now - plot.updated_at < STALE_SECONDS for plot in begun or self._plots):
            return
        text = (
            f"I skipped your plot to keep up. {self._prefix}plot brings back your model's; for "
            "any other, ask again."
        )
        for plot in [plot for plot in self._plots if now - plot.updated_at > STALE_SECONDS / 2]:
            self._plots.remove(plot)
            for reply in plot.replies:
                self.add(_note(reply, text))

    def fail_all(self) -> None:
        for replies in self._queues():
            for reply in replies:
                reply.delivery.fail()

    def _queues(self) -> list[deque[QueuedReply] | list[QueuedReply]]:
        return [self._broadcasts, *self._answers.values(), *(plot.replies for plot in self._plots)]

    def _broadcast(self, width: int) -> Line:
        reply = self._broadcasts[0]
        if reply.text:
            text, reply.text = cut(reply.text, width)
        else:
            text = clip(reply.rows.pop(0), width)
        line = _line(text, [reply])
        if not (reply.text or reply.rows):
            self._broadcasts.popleft().delivery.finish_part()
        return line

    def _answer(self, width: int, now: float, *, short: bool) -> Line:
        """One line of the answer whose turn it is."""
        reply = next(iter(self._answers.values()))[0]
        start = _address([reply], "")
        text, rest = cut(reply.form(short=short), width - size(start))
        self._last_answers, line = [reply], _line(start + text, [reply])
        if rest:
            reply.text = reply.short = rest
            self._answers[reply.person] = self._answers.pop(reply.person)
        else:
            self._answered(reply, now)
        return line

    def _pack(self, width: int, *, short: bool) -> tuple[str, list[QueuedReply]]:
        """As many whole answers as fit in a line. People with the same answer share it."""
        parts: dict[tuple[int, str], list[QueuedReply]] = {}
        line = ""
        replies: list[QueuedReply] = []
        for turn in count():
            heads = [queue[turn] for queue in self._answers.values() if turn < len(queue)]
            for reply in heads:
                key = (turn, reply.form(short=short))
                more = parts | {key: [*parts.get(key, []), reply]}
                longer = _BETWEEN.join(_address(each, text) for (_, text), each in more.items())
                if size(longer) <= width:
                    parts, line = more, longer
                    replies.append(reply)
                elif not replies:  # it needs the line for itself, and it is its turn
                    break
            if not heads or any(reply not in replies for reply in heads):
                break
        return line, replies

    def _answered(self, reply: QueuedReply, now: float) -> None:
        queue = self._answers.pop(reply.person)
        queue.popleft()
        if queue:
            self._answers[reply.person] = queue
        if reply.rows:
            self._queue_plot(reply, now)
        else:
            reply.delivery.finish_part()

    def _queue_plot(self, reply: QueuedReply, now: float) -> None:
        """A person's new plot replaces their earlier ones that have not begun."""
        plot = next((plot for plot in self._plots if plot.rows == reply.rows), None)
        if plot is None:
            self._plots.append(plot := _Plot(reply.rows, [], now))
        for other in self._plots:
            for old in [old for old in other.replies if old.person == reply.person]:
                if other is plot or not (other.sent or old.asked == reply.asked):
                    other.replies.remove(old)
                    old.delivery.finish_part()
                    plot.latest |= other is not plot
        plot.replies.append(reply)
        self._plots = [each for each in self._plots if each.replies]

    def _plot_row(self, width: int, now: float) -> Line:
        plot = self._plots[0]
        row = plot.rows[plot.sent]
        if not plot.sent and (plot.latest or plot.replies != self._last_answers):
            names = ", ".join(reply.name for reply in plot.replies if reply.name)
            remark = " (your latest plot only)" if plot.latest else ""
            row += f"  ← {names}{remark}" if names else remark
        plot.sent, plot.updated_at = plot.sent + 1, now
        line = _line(clip(row, width), plot.replies)
        if plot.sent == len(plot.rows):
            for reply in self._plots.pop(0).replies:
                reply.delivery.finish_part()
        return line


def _line(text: str, replies: list[QueuedReply]) -> Line:
    for reply in replies:
        reply.delivery.add_part()
    return Line(text, [reply.delivery for reply in replies])


def _address(replies: list[QueuedReply], text: str) -> str:
    return f"{', '.join(reply.name for reply in replies)}: {text}" if replies[0].name else text


def _note(reply: QueuedReply, text: str) -> QueuedReply:
    return replace(reply, text=text, short=text, rows=[])
