"""What to send next, when lines are scarce. No I/O and no clock: callers pass the time."""

from bot.platforms.irc.outbox.delivery import Delivery, Line
from bot.platforms.irc.outbox.outbox import SPARE_LINES, Outbox
from bot.platforms.irc.outbox.token_bucket import TokenBucket

__all__ = ["SPARE_LINES", "Delivery", "Line", "Outbox", "TokenBucket"]
