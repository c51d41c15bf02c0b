"""What to send next, when lines are scarce. No I/O and no clock: callers pass the time."""

from bot.adapters.irc.outbox.budget import Budget
from bot.adapters.irc.outbox.outbox import Outbox

__all__ = ["Budget", "Outbox"]
