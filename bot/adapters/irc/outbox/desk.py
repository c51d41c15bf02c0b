"""All that waits for one channel or one person, and how it becomes lines.

The bot's own messages (a lesson) go whole and in order, with their plots. Answers wait in a lane
for each person, and the lanes take turns. An answer's plot is drawn once no words are waiting.
"""

from collections import deque
from dataclasses import dataclass, field, replace
from itertools import count

from bot import limits
from bot.adapters.irc.outbox.delivery import Delivery, Line
from bot.adapters.irc.outbox.layout import clip, cut, lines_for, size

LANE_LIMIT = limits.WAITING_COMMANDS + 10  # so that a long paste is answered in full
STALE_SECONDS = 30.0
_BETWEEN = " | "


@dataclass(eq=False, slots=True)
class Item:
    """One reply, or what is left of it."""

    text: str
    short: str
    delivery: Delivery
    rows: list[str] = field(default_factory=list)  # its text plot
    person: str = ""  # the id of whom it answers; empty for the bot's own messages
    name: str = ""  # how to address them; empty in private
    asked: object = None  # the same for all replies to one command
    stands_for: int = 0  # in a note about answers that were left out, how many

    def form(self, *, short: bool) -> str:
        return self.short if short else self.text


@dataclass(eq=False, slots=True)
class _Plot:
    rows: list[str]
    items: list[Item]  # the answers that it belongs to
    moved: float  # when it was queued, or its last row went
    sent: int = 0
    latest: bool = False  # it took the place of an earlier one


class Desk:
    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._script: deque[Item] = deque()
        self._lanes: dict[str, deque[Item]] = {}  # in the order of their turns
        self._plots: list[_Plot] = []
        self._script_turn = False
        self._last: list[Item] = []  # the answers in the latest line
        self.spoke_at = float("-inf")  # when the latest line of answers went

    def __bool__(self) -> bool:
        return bool(self.has_words or self._plots)

    @property
    def has_words(self) -> bool:
        return bool(self._script or self._lanes)

    @property
    def answers(self) -> int:
        return sum(map(len, self._lanes.values()))

    @property
    def drawing(self) -> bool:
        """Whether the next line is a row of a plot."""
        return not self._lanes and not (self._script and self._script[0].text)

    def add(self, item: Item) -> None:
        lane = self._lanes.setdefault(item.person, deque()) if item.person else self._script
        if len(lane) < LANE_LIMIT:
            if not self._lanes:
                self._script_turn = True
            lane.append(item)
            return
        item.delivery.fail()
        if item.person:
            skipped = lane.pop().stands_for + 1 if lane[-1].stands_for else 1
            text = (
                f"your commands came faster than I can reply, so I left out {skipped} of the "
                "answers. The commands did run."
            )
            lane.append(replace(_note(item, text), delivery=Delivery(), stands_for=skipped))

    def drop_withdrawn(self) -> None:
        """Forget what is left of the replies that nobody wants any more."""
        for items in self._queues():
            for item in [item for item in items if not item.delivery.wanted]:
                items.remove(item)
        self._lanes = {person: lane for person, lane in self._lanes.items() if lane}
        self._plots = [plot for plot in self._plots if plot.items]

    def lines(self, width: int, *, short: bool) -> float:
        """About how many lines the words need, in full or else shortened and packed."""
        script = sum(lines_for(item.text, width) + len(item.rows) for item in self._script)
        texts = (_address([i], i.form(short=short)) for lane in self._lanes.values() for i in lane)
        return script + sum(
            size(text) / width if short else lines_for(text, width) for text in texts
        )

    def is_gathering(self, width: int) -> bool:
        """Whether to expect more: a plot is next, or others' answers that don't fill a line yet."""
        if not self.has_words:
            return True
        others = self._lanes.keys() - {item.person for item in self._last}
        return bool(others) and not self._script and self.lines(width, short=True) < 1

    def take(self, width: int, now: float, *, pack: bool, short: bool) -> Line:
        """The next line. The lesson and the answers take turns."""
        if self._script and (self._script_turn or not self._lanes):
            self._script_turn, self._last = False, []
            return self._recite(width)
        if not self._lanes:
            return self._draw(width, now)
        self._script_turn, self.spoke_at = True, now
        if not pack:
            return self._answer(width, now, short=False)
        text, items = self._pack(width, short=False)
        if short and len(items) < self.answers:
            text, items = self._pack(width, short=True)
        if not items:
            return self._answer(width, now, short=short)
        self._last, line = items, _line(text, items)
        for item in items:
            self._answered(item, now)
        return line

    def let_go(self, now: float) -> None:
        """Once a plot has waited too long, give up all that have waited half as long."""
        if not self._plots:
            return
        begun = [plot for plot in self._plots if plot.sent]  # the note must not cut through one
        if all(now - plot.moved < STALE_SECONDS for plot in begun or self._plots):
            return
        text = (
            f"I skipped your plot to keep up. {self._prefix}plot brings back your model's; for "
            "any other, ask again."
        )
        for plot in [plot for plot in self._plots if now - plot.moved > STALE_SECONDS / 2]:
            self._plots.remove(plot)
            for item in plot.items:
                self.add(_note(item, text))

    def abandon(self) -> None:
        for items in self._queues():
            for item in items:
                item.delivery.fail()

    def _queues(self) -> list[deque[Item] | list[Item]]:
        return [self._script, *self._lanes.values(), *(plot.items for plot in self._plots)]

    def _recite(self, width: int) -> Line:
        item = self._script[0]
        if item.text:
            text, item.text = cut(item.text, width)
        else:
            text = clip(item.rows.pop(0), width)
        line = _line(text, [item])
        if not (item.text or item.rows):
            self._script.popleft().delivery.finish_part()
        return line

    def _answer(self, width: int, now: float, *, short: bool) -> Line:
        """One line of the answer whose turn it is."""
        item = next(iter(self._lanes.values()))[0]
        start = _address([item], "")
        text, rest = cut(item.form(short=short), width - size(start))
        self._last, line = [item], _line(start + text, [item])
        if rest:
            item.text = item.short = rest
            self._lanes[item.person] = self._lanes.pop(item.person)
        else:
            self._answered(item, now)
        return line

    def _pack(self, width: int, *, short: bool) -> tuple[str, list[Item]]:
        """As many whole answers as fit in a line. People with the same answer share it."""
        parts: dict[tuple[int, str], list[Item]] = {}
        line = ""
        items: list[Item] = []
        for turn in count():
            heads = [lane[turn] for lane in self._lanes.values() if turn < len(lane)]
            for item in heads:
                key = (turn, item.form(short=short))
                more = parts | {key: [*parts.get(key, []), item]}
                longer = _BETWEEN.join(_address(each, text) for (_, text), each in more.items())
                if size(longer) <= width:
                    parts, line = more, longer
                    items.append(item)
                elif not items:  # it needs the line for itself, and it is its turn
                    break
            if not heads or any(item not in items for item in heads):
                break
        return line, items

    def _answered(self, item: Item, now: float) -> None:
        lane = self._lanes.pop(item.person)
        lane.popleft()
        if lane:
            self._lanes[item.person] = lane
        if item.rows:
            self._queue_plot(item, now)
        else:
            item.delivery.finish_part()

    def _queue_plot(self, item: Item, now: float) -> None:
        """A person's new plot replaces their earlier ones that have not begun."""
        plot = next((plot for plot in self._plots if plot.rows == item.rows), None)
        if plot is None:
            self._plots.append(plot := _Plot(item.rows, [], now))
        for other in self._plots:
            for old in [old for old in other.items if old.person == item.person]:
                if other is plot or not (other.sent or old.asked == item.asked):
                    other.items.remove(old)
                    old.delivery.finish_part()
                    plot.latest |= other is not plot
        plot.items.append(item)
        self._plots = [each for each in self._plots if each.items]

    def _draw(self, width: int, now: float) -> Line:
        plot = self._plots[0]
        row = plot.rows[plot.sent]
        if not plot.sent and (plot.latest or plot.items != self._last):
            names = ", ".join(item.name for item in plot.items if item.name)
            remark = " (your latest plot only)" if plot.latest else ""
            row += f"  ← {names}{remark}" if names else remark
        plot.sent, plot.moved = plot.sent + 1, now
        line = _line(clip(row, width), plot.items)
        if plot.sent == len(plot.rows):
            for item in self._plots.pop(0).items:
                item.delivery.finish_part()
        return line


def _line(text: str, items: list[Item]) -> Line:
    for item in items:
        item.delivery.add_part()
    return Line(text, [item.delivery for item in items])


def _address(items: list[Item], text: str) -> str:
    return f"{', '.join(item.name for item in items)}: {text}" if items[0].name else text


def _note(item: Item, text: str) -> Item:
    return replace(item, text=text, short=text, rows=[])
