"""Whose turn it is, among the channels and people that share one connection's budget."""

from collections.abc import Callable
from math import ceil
from typing import Generic, TypeVar

from bot.adapters.irc.outbox.budget import Budget
from bot.adapters.irc.outbox.delivery import Delivery, Line
from bot.adapters.irc.outbox.desk import Desk, Item
from bot.adapters.irc.outbox.layout import clip, one_row, plot_rows
from bot.chat import Outgoing

Peer = TypeVar("Peer")

BACKLOG_SECONDS = 3.0  # a longer wait for full answers brings the short ones, until it is over
CROWD = 4  # with this many answers waiting, any wait does
GATHER_SECONDS = 0.3  # how long the rest of a crowd gets to arrive, after its first answer
PLENTY = 10  # with this many lines to spare, nothing is packed or waits for a crowd
_USUAL_WIDTH = 420


class Outbox(Generic[Peer]):
    """A place is a channel's name, or anything else that stands for one person."""

    def __init__(self, prefix: str = "!") -> None:
        self._prefix = prefix
        self._desks: dict[str | Peer, Desk] = {}  # in the order of their turns
        self._after_private = self._hurried = False

    def __bool__(self) -> bool:
        return any(self._desks.values())

    @property
    def answers(self) -> int:
        return sum(desk.answers for desk in self._desks.values())

    def add(self, place: str | Peer, outgoing: Outgoing, delivery: Delivery) -> None:
        item = _as_item(outgoing, delivery, addressed=isinstance(place, str))
        if not (item.text or item.rows):
            return delivery.finish_part()
        if place not in self._desks:
            self._desks[place] = Desk(self._prefix)
        return self._desks[place].add(item)

    def due(
        self, now: float, budget: Budget, is_open: Callable[[str | Peer], bool]
    ) -> str | Peer | None:
        """Where the next line goes, if any should go now. Words go before plots."""
        scarce = budget.spare(now) < PLENTY
        waiting, gathering = [], False
        for place, desk in list(self._desks.items()):
            desk.drop_withdrawn()
            recent = now - desk.spoke_at < GATHER_SECONDS
            if not (desk or (recent and scarce)):
                del self._desks[place]
            elif desk and is_open(place):
                desk.let_go(now)
                if scarce and recent and desk.is_gathering(_USUAL_WIDTH):
                    gathering |= desk.has_words
                else:
                    waiting.append(place)
        if not (places := [place for place in waiting if self._desks[place].has_words]):
            return waiting[0] if waiting and not gathering else None
        # Thirty private conversations must not leave the class one line in thirty-one.
        channels = [place for place in places if isinstance(place, str)]
        return channels[0] if channels and self._after_private else places[0]

    def take(self, place: str | Peer, width: int, now: float, budget: Budget) -> Line:
        """The next line for a place that is due, of at most `width` bytes."""
        desk = self._desks[place] = self._desks.pop(place)
        self._after_private = not isinstance(place, str)
        if self.answers < 2:
            self._hurried = False
            return desk.take(width, now, pack=False, short=False)
        lines = sum(each.lines(width, short=False) for each in self._desks.values())
        pack = budget.spare(now) - lines < PLENTY
        patience = 0 if self._hurried or self.answers >= CROWD else BACKLOG_SECONDS
        self._hurried = budget.wait(now, lines) > patience
        return desk.take(width, now, pack=pack, short=self._hurried)

    def drawing(self, place: str | Peer) -> bool:
        return self._desks[place].drawing

    def has(self, place: str | Peer) -> bool:
        """Whether anything still waits for a place."""
        if desk := self._desks.get(place):
            desk.drop_withdrawn()
        return bool(desk)

    def lines_ahead(self, place: str | Peer | None) -> dict[str | Peer, int]:
        """About how many lines of words go to each place before a new reply to this one.

        People take turns, and a channel has every other line. For a channel, all lines count.
        """
        lines = {
            each: ceil(desk.lines(_USUAL_WIDTH, short=True))
            for each, desk in self._desks.items()
            if self.has(each)
        }
        if place is None or isinstance(place, str):
            return lines
        turns = lines.get(place, 0) + 1
        between = 1 + sum(min(n, turns) for each, n in lines.items() if not isinstance(each, str))
        return {to: min(n, between if isinstance(to, str) else turns) for to, n in lines.items()}

    def abandon(self, *places: str | Peer) -> None:
        """Give up what waits for these places, or for all."""
        for place in places or list(self._desks):
            if desk := self._desks.pop(place, None):
                desk.abandon()


def _as_item(outgoing: Outgoing, delivery: Delivery, *, addressed: bool) -> Item:
    reply, picture = outgoing.reply, outgoing.reply.picture
    extras = [url for url in (outgoing.picture_url, outgoing.file_url) if url]
    missing = [reply.file.name] if reply.file and not outgoing.file_url else []
    if picture and picture.format == "gif" and not outgoing.picture_url and outgoing.to:
        missing.append("the animation")
    if missing:
        extras.append(
            f"(I can't send {' or '.join(missing)}: IRC has no files, and I have no public_url "
            "to link to.)"
        )
    rows = plot_rows(picture.text) if picture and not outgoing.picture_url else []
    said = reply.text or (picture.alt if picture else "")
    text = one_row(" ".join([said, *extras]))
    short = one_row(" ".join([reply.short, *extras])) if reply.short else text
    if outgoing.to is None:
        return Item(text, text, delivery, rows)
    name = clip(one_row(outgoing.to.name), 100) if addressed else ""
    return Item(text, short, delivery, rows, outgoing.to.id, name, outgoing.answers)
