"""Questions that the notes could not answer: they wait for a mentor, whose answer goes back."""

from dataclasses import replace

from bot.chat import Invocation, Message, Person, Reply, RoomId
from bot.services.classroom import MinuteBook
from bot.services.dispatcher import Dispatcher, Listener
from bot.services.hub import Hub, Service
from bot.services.post import Post
from bot.services.transcript import Transcript
from bot.store import doubts
from bot.store.doubts import Doubt
from bot.text import count, quote

MAX_WAITING = 20  # for one person in one room


class Doubts(Service, Listener):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self._sending: set[int] = set()
        self._owing = doubts.any_undelivered(hub.db)  # if not, no line needs a look in the store
        hub.get(Dispatcher).listeners.append(self)
        hub.get(MinuteBook).open_doubts = self._for_the_record
        hub.get(Transcript).on_withdrawn.append(
            lambda room, ref: doubts.withdraw(hub.db, room, ref)
        )

    def class_of(self, room: RoomId, person: Person) -> RoomId | None:
        """The class that a message belongs to. In private, that is only known if it is clear."""
        post = self.hub.get(Post)
        if not room.private:
            return post.class_of(room)
        rooms = list(dict.fromkeys(map(post.class_of, post.rooms_of(person, room))))
        return rooms[0] if len(rooms) == 1 else doubts.latest_attended(self.hub.db, person, rooms)

    def file(self, message: Message, question: str) -> int | None:
        """Keep a question for the mentors, and give its number; None if it cannot be kept."""
        room = self.class_of(message.room, message.person)
        off_record = not message.logged and self.hub.get(Transcript).is_open(message.room)
        if room is None or off_record:
            return None
        own = [each for each in doubts.waiting(self.hub.db, room) if each.asker == message.person]
        for each in own:
            if each.question.casefold() == question.casefold() and each.asked_in == message.room:
                return each.number
        if len(own) >= MAX_WAITING:
            return None
        return doubts.add(self.hub.db, room, message, question, self.hub.now())

    def answer(self, doubt: Doubt, text: str) -> None:
        """Keep a mentor's answer. If the asker is away, their next word brings it."""
        doubts.answer(self.hub.db, doubt, text)
        self._owing = True
        if self.hub.get(Post).is_present(doubt.asked_in, doubt.asker):
            self._deliver(replace(doubt, answer=text), doubt.asker)

    def heard(self, message: Message, invocation: Invocation | None) -> None:
        if invocation is None:
            self._deliver_to(message.person)

    def answered(self, invocation: Invocation, replies: list[Reply]) -> None:
        self._deliver_to(invocation.message.person)

    def _deliver_to(self, person: Person) -> None:
        for doubt in doubts.undelivered(self.hub.db, person) if self._owing else ():
            self._deliver(doubt, person)

    def _deliver(self, doubt: Doubt, to: Person) -> None:
        """Send an answer to where it was asked for."""
        if doubt.id in self._sending:
            return
        self._sending.add(doubt.id)
        reply = Reply(f"You asked {quote(doubt.question, 120)}. A mentor says: {doubt.answer}")
        sent = self.hub.get(Post).send(doubt.asked_in, reply, to)

        async def confirm() -> None:
            try:
                if await sent:
                    doubts.mark_delivered(self.hub.db, doubt)
                    self._owing = doubts.any_undelivered(self.hub.db)
            finally:
                self._sending.discard(doubt.id)

        self.hub.spawn(confirm())

    def _for_the_record(self, room: RoomId, before: float) -> list[str]:
        """The open doubts for a class's opening and minutes, where no private words belong."""
        waiting = doubts.waiting(self.hub.db, room, before)
        texts = [doubt.question for doubt in waiting if doubt.on_record]
        if private := len(waiting) - len(texts):
            texts.append(f"{count(private, 'question')} asked in private")
        return texts
