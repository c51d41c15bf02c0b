"""What to send next, when lines are scarce. No I/O and no clock: callers pass the time."""

from bot.adapters.irc.outbox.budget import Budget
from bot.adapters.irc.outbox.delivery import Delivery, Line
from bot.adapters.irc.outbox.outbox import PLENTY, Outbox

__all__ = ["PLENTY", "Budget", "Delivery", "Line", "Outbox"]
