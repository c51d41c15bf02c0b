"""Whose turn it is, among the channels and people that share one connection's rate limit."""

from collections.abc import Callable
from math import ceil
from typing import Generic, TypeVar

from bot.core.messages import Outgoing
from bot.platforms.irc.outbox.delivery import Delivery, Line
from bot.platforms.irc.outbox.layout import clip, one_row, plot_rows
from bot.platforms.irc.outbox.target_queue import QueuedReply, TargetQueue
from bot.platforms.irc.outbox.token_bucket import TokenBucket

Peer = TypeVar("Peer")

BACKLOG_SECONDS = 3.0  # a longer wait for full answers brings the short ones, until it is over
BUSY_ANSWERS = 4  # with this many answers waiting, any wait does
BATCH_SECONDS = 0.3  # how long more answers get to arrive, after the first
SPARE_LINES = 10  # with this many lines to spare, nothing is packed or waits for a batch
_USUAL_WIDTH = 420


class Outbox(Generic[Peer]):
    """A target is a channel's name, or anything else that stands for one person."""

    def __init__(self, prefix: str = "!") -> None:
        self._prefix = prefix
        self._queues: dict[str | Peer, TargetQueue] = {}  # in the order of their turns
        self._after_private = self._shortening = False

    def __bool__(self) -> bool:
        return any(self._queues.values())

    @property
    def answers(self) -> int:
        return sum(queue.answers for queue in self._queues.values())

    def add(self, target: str | Peer, outgoing: Outgoing, delivery: Delivery) -> None:
        queued = _queued_reply(outgoing, delivery, addressed=isinstance(target, str))
        if not (queued.text or queued.rows):
            return delivery.finish_part()
        if target not in self._queues:
            self._queues[target] = TargetQueue(self._prefix)
        return self._queues[target].add(queued)

    def due(
        self, now: float, bucket: TokenBucket, is_open: Callable[[str | Peer], bool]
    ) -> str | Peer | None:
        """Where the next line goes, if any should go now. Words go before plots."""
        scarce = bucket.available(now) < SPARE_LINES
        waiting, batching = [], False
        for target, queue in list(self._queues.items()):
            queue.drop_withdrawn()
            recent = now - queue.answered_at < BATCH_SECONDS
            if not (queue or (recent and scarce)):
                del self._queues[target]
            elif queue and is_open(target):
                queue.drop_stale_plots(now)
                if scarce and recent and queue.expects_more(_USUAL_WIDTH):
                    batching |= queue.has_text
                else:
                    waiting.append(target)
        if not (targets := [target for target in waiting if self._queues[target].has_text]):
            return waiting[0] if waiting and not batching else None
        # Thirty private conversations must not leave the class one line in thirty-one.
        channels = [target for target in targets if isinstance(target, str)]
        return channels[0] if channels and self._after_private else targets[0]

    def take(self, target: str | Peer, width: int, now: float, bucket: TokenBucket) -> Line:
        """The next line for a target that is due, of at most `width` bytes."""
        queue = self._queues[target] = self._queues.pop(target)
        self._after_private = not isinstance(target, str)
        if self.answers < 2:
            self._shortening = False
            return queue.take(width, now, pack=False, short=False)
        lines = sum(each.lines(width, short=False) for each in self._queues.values())
        pack = bucket.available(now) - lines < SPARE_LINES
        max_wait = 0 if self._shortening or self.answers >= BUSY_ANSWERS else BACKLOG_SECONDS
        self._shortening = bucket.wait(now, lines) > max_wait
        return queue.take(width, now, pack=pack, short=self._shortening)

    def drawing(self, target: str | Peer) -> bool:
        return self._queues[target].drawing

    def has(self, target: str | Peer) -> bool:
        """Whether anything still waits for a target."""
        if queue := self._queues.get(target):
            queue.drop_withdrawn()
        return bool(queue)

    def lines_ahead(self, target: str | Peer | None) -> dict[str | Peer, int]:
        """About how many lines of words go to each target before a new reply to this one.

        People take turns, and a channel has every other line. For a channel, all lines count.
        """
        lines = {
            each: ceil(queue.lines(_USUAL_WIDTH, short=True))
            for each, queue in self._queues.items()
            if self.has(each)
        }
        if target is None or isinstance(target, str):
            return lines
        turns = lines.get(target, 0) + 1
        between = 1 + sum(min(n, turns) for each, n in lines.items() if not isinstance(each, str))
        return {to: min(n, between if isinstance(to, str) else turns) for to, n in lines.items()}

    def fail_all(self, *targets: str | Peer) -> None:
        """Give up what waits for these targets, or for all."""
        for target in targets or list(self._queues):
            if queue := self._queues.pop(target, None):
                queue.fail_all()


def _queued_reply(outgoing: Outgoing, delivery: Delivery, *, addressed: bool) -> QueuedReply:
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
    body = reply.text or (picture.alt if picture else "")
    text = one_row(" ".join([body, *extras]))
    short = one_row(" ".join([reply.short, *extras])) if reply.short else text
    if outgoing.to is None:
        return QueuedReply(text, text, delivery, rows)
    name = clip(one_row(outgoing.to.name), 100) if addressed else ""
    return QueuedReply(text, short, delivery, rows, outgoing.to.id, name, outgoing.answers)
