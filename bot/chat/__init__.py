"""What is said and who says it, on any platform. No I/O."""

from bot.chat.incoming import Attachment, Invocation, Message, Person, RoomId, Via
from bot.chat.outgoing import Audience, Button, Outgoing, Picture, Reply

__all__ = [
    "Attachment",
    "Audience",
    "Button",
    "Invocation",
    "Message",
    "Outgoing",
    "Person",
    "Picture",
    "Reply",
    "RoomId",
    "Via",
]
