"""Questions that the notes could not answer: they wait for a mentor, whose answer goes back."""

import re
from dataclasses import dataclass, replace

from bot.conversation import store
from bot.conversation.store import Doubt
from bot.core.dispatcher import Listener
from bot.core.environment import Environment
from bot.core.messages import Call, Message, Person, Reply, RoomId
from bot.core.sender import Sender
from bot.transcript.store import quotations
from bot.transcript.transcript import Transcript

MAX_WAITING = 20  # for one person in one room
OFFER_SECONDS = 600
_VERDICTS = {
    "send": r"(y|ye+[sahp]*|yup|ok(ay)?|sure|please)(,? (please|pls|thanks?|do|(send|pass) it.*))*",
    "cancel": r"(no?|nope|nah)(,? (thanks?|thank you))?",
}


@dataclass
class Offer:
    """A private question, in memory alone, until its asker says whether mentors may see it."""

    message: Message
    question: str
    at: float
    latest: bool = True  # nothing has been said since, so a bare "yes" can only be about it


class Doubts(Listener):
    def __init__(self, env: Environment, sender: Sender, transcript: Transcript) -> None:
        self.env, self._sender, self._transcript = env, sender, transcript
        self._sending: set[int] = set()
        self._offers: dict[Person, Offer] = {}

    def classes_of(self, room: RoomId, person: Person) -> list[RoomId]:
        """The classes that a message may belong to: in private, all those of its speaker."""
        platforms = self._sender.platforms
        rooms = platforms.rooms_of(person, room) if room.private else [room]
        return list(dict.fromkeys(map(platforms.class_of, rooms)))

    def class_of(self, room: RoomId, person: Person) -> RoomId | None:
        """The class that a message belongs to. In private, that is only known if it is clear."""
        rooms = self.classes_of(room, person)
        return rooms[0] if len(rooms) == 1 else store.latest_attended(self.env.db, person, rooms)

    def offer(self, message: Message, question: str) -> bool:
        """Hold a private question for its asker's decision. False if it could not be filed."""
        if message.off_record or self.class_of(message.room, message.person) is None:
            return False
        now = self.env.now()
        self._offers = {p: o for p, o in self._offers.items() if now - o.at < OFFER_SECONDS}
        self._offers[message.person] = Offer(replace(message, origin=None), question, now)
        return True

    def take_offer(self, person: Person) -> Offer | None:
        """The question that is held for someone, which is then held no longer."""
        offer = self._offers.pop(person, None)
        if offer is None or self.env.now() - offer.at >= OFFER_SECONDS:
            return None
        same_connection = offer.message.person.proven_since == person.proven_since
        return offer if same_connection else None

    def forget(self, person_id: str) -> None:
        self._offers.pop(Person(person_id, ""), None)

    def withdraw(self, room: RoomId, ref: str) -> None:
        """Forget the question in a message that was edited or deleted."""
        quotations.erase_message(self.env.db, ref)
        store.withdraw(self.env.db, room, ref)
        for person, offer in list(self._offers.items()):
            if (offer.message.room, offer.message.ref) == (room, ref):
                del self._offers[person]

    def file(self, message: Message, question: str) -> int | None:
        """Keep a question for the mentors, and give its number; None if it cannot be kept."""
        room = self.class_of(message.room, message.person)
        off_record = not message.logged and self._transcript.is_open(message.room)
        if room is None or off_record or message.off_record:
            return None
        own = [each for each in store.waiting(self.env.db, room) if each.asker == message.person]
        for each in own:
            if each.question.casefold() == question.casefold() and each.asked_in == message.room:
                return each.number
        if len(own) >= MAX_WAITING:
            return None
        return store.add(self.env.db, room, message, question, self.env.now())

    def answer(self, doubt: Doubt, text: str) -> None:
        """Keep a mentor's answer. If the asker is away, their next word brings it."""
        store.answer(self.env.db, doubt, text)
        if self._sender.platforms.is_present(doubt.asked_in, doubt.asker):
            self._deliver(replace(doubt, answer=text), doubt.asker)

    def claim(self, message: Message) -> Call | None:
        offer = self._offers.get(message.person)
        if offer and offer.latest and offer.message.room == message.room:
            for verdict, words in _VERDICTS.items():
                if re.fullmatch(rf"\W*{words}\W*", message.text, re.I):
                    return Call("doubts", verdict)
        return None

    def heard(self, message: Message, call: Call | None) -> None:
        if message.room.private and (offer := self._offers.get(message.person)):
            offer.latest = False
        if call is None:
            self._deliver_to(message.person)

    def answered(self, message: Message, call: Call, replies: list[Reply]) -> None:
        self._deliver_to(message.person)

    def _deliver_to(self, person: Person) -> None:
        for doubt in store.undelivered(self.env.db, person):
            self._deliver(doubt, person)

    def _deliver(self, doubt: Doubt, to: Person) -> None:
        """Send an answer to where it was asked for."""
        if doubt.id in self._sending:
            return
        self._sending.add(doubt.id)
        asked = doubt.quoted(120)
        reply = Reply(f"You asked {asked.text}. A mentor says: {doubt.answer}", quotations=(asked,))
        sent = self._sender.send(doubt.asked_in, reply, to)

        async def confirm() -> None:
            try:
                if await sent:
                    store.mark_delivered(self.env.db, doubt)
            finally:
                self._sending.discard(doubt.id)

        self.env.spawn(confirm())
