"""Where people meet the bot: IRC, Discord, the terminal and the browser."""

from dataclasses import dataclass

from bot.core.dispatcher import Dispatcher
from bot.core.environment import Environment
from bot.core.platform import Platforms
from bot.core.runner import Runner
from bot.core.sender import Sender
from bot.transcript.transcript import Transcript


@dataclass(eq=False)
class Host(Environment):
    """All that a platform is given."""

    platforms: Platforms  # it adds itself here, to be sent replies
    dispatcher: Dispatcher
    runner: Runner
    sender: Sender
    transcript: Transcript
