"""Where people meet the bot: IRC, Discord, the terminal and the browser."""

from dataclasses import dataclass

from bot.core.dispatcher import Dispatcher
from bot.core.environment import Hub
from bot.core.platform import Platforms
from bot.core.runner import Runner
from bot.core.sender import Post
from bot.transcript.transcript import Transcript


@dataclass(eq=False)
class Host(Hub):
    """All that a platform is given."""

    platforms: Platforms  # it adds itself here, to be sent replies
    dispatcher: Dispatcher
    runner: Runner
    post: Post
    transcript: Transcript
