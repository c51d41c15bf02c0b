"""Discord.

`client` takes the gateway's events. `inbox` and `interactions` turn them into messages for the
dispatcher, and `outbox` sends the replies. `history` fills in what an outage hid.
"""

from bot.platforms.discord.checks import check
from bot.platforms.discord.client import serve

__all__ = ["check", "serve"]
