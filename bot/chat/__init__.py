"""What is said and who says it, on any platform. No I/O."""

from bot.chat.incoming import OFF_RECORD, Attachment, Invocation, Message, Person, RoomId, Via
from bot.chat.outgoing import Audience, Button, Outgoing, Picture, Reply

__all__ = [
    "OFF_RECORD",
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
