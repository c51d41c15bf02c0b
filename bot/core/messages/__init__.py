"""What is said and who says it, on any platform. No I/O."""

from bot.core.messages.incoming import (
    OFF_RECORD,
    WHY_UNPROVEN,
    Attachment,
    Call,
    Message,
    Person,
    RoomId,
    Via,
)
from bot.core.messages.outgoing import Audience, Button, Outgoing, Quotation, Reply, Result
from bot.plots import Picture
