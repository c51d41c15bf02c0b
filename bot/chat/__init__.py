"""What is said and who says it, on any platform. No I/O."""

from bot.chat.incoming import (
    OFF_RECORD,
    WHY_UNPROVEN,
    Attachment,
    Call,
    Message,
    Person,
    RoomId,
    Via,
)
from bot.chat.outgoing import Audience, Button, Outgoing, Quotation, Reply, Result
from bot.plots import Picture
