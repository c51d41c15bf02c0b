"""What is said and who says it, on any platform. No I/O."""

from bot.chat.incoming import OFF_RECORD, Attachment, Invocation, Message, Person, RoomId, Via
from bot.chat.outgoing import Audience, Button, Outgoing, Picture, Quotation, Reply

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
    "Quotation",
    "Reply",
    "RoomId",
    "Via",
]
