"""Where people meet the bot: IRC, Discord, the terminal and the browser."""

from dataclasses import dataclass

from bot.services.dispatcher import Dispatcher
from bot.services.hub import Hub
from bot.services.platform import Platforms
from bot.services.post import Post
from bot.services.runner import Runner
from bot.services.transcript import Transcript


@dataclass(eq=False)
class Host(Hub):
    """All that a platform is given."""

    platforms: Platforms  # it adds itself here, to be sent replies
    dispatcher: Dispatcher
    runner: Runner
    post: Post
    transcript: Transcript
