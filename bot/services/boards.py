"""Each room's board: who may change it, and who hears when it changes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from operator import attrgetter

from bot.chat import Message, RoomId, Via
from bot.data.board import Board, Point
from bot.data.tuning import Tuning
from bot.errors import UserError
from bot.services.hub import Hub, Service
from bot.store import boards, models, receipts
from bot.text import code, listing

_KEPT_BOARDS = 16


def in_charge(message: Message) -> bool:
    """Whether the speaker may change a locked board, and other people's points."""
    return message.person.mentor or message.room.private or message.via is Via.LESSON


def _check_on_record(message: Message) -> None:
    if message.off_record and not message.room.private:
        raise UserError(
            "Everyone sees the board, and it is on the record, so I make no off-record change to "
            f"it. Send me {code('!add')} in private, for a board of your own."
        )


class Boards(Service):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self._db = hub.db
        self._watchers: list[Callable[[RoomId], None]] = []
        self._kept: dict[RoomId, tuple[int | None, tuple[Point, ...]]] = {}

    def get(self, room: RoomId) -> Board:
        stamp, kept = boards.stamp(self._db, room), self._kept.get(room)
        points = kept[1] if kept and kept[0] == stamp else boards.load_points(self._db, room)
        self._keep(room, points, stamp)
        return boards.with_settings(self._db, room, points)

    def _keep(self, room: RoomId, points: tuple[Point, ...], stamp: int | None) -> None:
        self._kept.pop(room, None)
        self._kept[room] = stamp, points
        if len(self._kept) > _KEPT_BOARDS:
            del self._kept[next(iter(self._kept))]

    def _note(
        self, room: RoomId, before: Board, gone: Sequence[Point] = (), new: Sequence[Point] = ()
    ) -> None:
        """Keep the points as this transaction has left them, to save reading them all again."""
        ids = {point.id for point in gone}
        points = [point for point in before.points if point.id not in ids]
        ordered = sorted([*points, *new], key=attrgetter("id"))
        self._keep(room, tuple(ordered), boards.stamp(self._db, room))

    def watch(self, callback: Callable[[RoomId], None]) -> None:
        """Call back after every change, locks and settings included."""
        self._watchers.append(callback)

    def lock(self, message: Message, locked: bool) -> None:
        with self._changing(message) as board:
            boards.save_settings(self._db, message.room, replace(board, locked=locked))

    def tune(self, message: Message, tuning: Tuning) -> None:
        """Change how the board is fitted, for its pages and for everyone's model of it."""
        _check_on_record(message)
        with self._changing(message) as board:
            boards.save_settings(self._db, message.room, replace(board, tuning=tuning))
            models.rejoin_board(self._db, message.room)

    def may_change(self, message: Message) -> bool:
        try:
            _check_on_record(message)
            self.check_open(message, self.get(message.room))
        except UserError:
            return False
        return True

    def check_open(self, message: Message, board: Board) -> None:
        if board.locked and not in_charge(message):
            raise UserError(
                f"A mentor has locked the board. You can still fit points of your own: "
                f"{code('!train 2 1 blue; 4 1.5 red')}."
            )

    def add(self, message: Message, points: Sequence[Point]) -> tuple[list[Point], int]:
        """Gives the points with their ids, and how many they replace, if this is an edit."""
        _check_on_record(message)
        room, person, now = message.room, message.person.id, self.hub.now()
        with self._changing(message) as board:
            replaced = boards.retract(self._db, room, person, message.ref) if message.edited else 0
            board = self.get(room) if replaced else board
            board.check_fit(points)
            owned = [replace(point, person=person, at=now) for point in points]
            change = self._begin(message, "add")
            added = boards.add(self._db, room, change, owned, message.ref)
            self._note(room, board, new=added)
        return added, replaced

    def move(self, message: Message, number: int, to: Point) -> Point:
        """Change a point's values. Moves of one point in a row, as in a drag, are undone as one."""
        _check_on_record(message)
        with self._changing(message) as board:
            (old,) = self._own(message, board, [number], "move")
            replace(board, points=(old,)).check_fit([to])
            last = boards.last_change(self._db, message.room, message.person.id)
            again = last and last.kind == "move" and last.added == (old,)
            change = last.id if last and again else self._begin(message, "move")
            moved = replace(old, x=to.x, label=to.label)
            boards.move(self._db, message.room, change, moved)
            self._note(message.room, board, [old], [moved])
        return moved

    def clear(self, message: Message, numbers: Sequence[int]) -> None:
        with self._changing(message) as board:
            points = self._own(message, board, numbers, "clear")
            boards.remove(self._db, message.room, self._begin(message, "clear"), points)
            self._note(message.room, board, points)

    def undo(self, message: Message) -> boards.Change:
        with self._changing(message) as board:
            change = boards.last_change(self._db, message.room, message.person.id)
            if change is None:
                raise UserError("You have no change to the board that I could take back.")
            if change.kind == "clear" and change.removed:
                board.check_fit(change.removed)
            boards.revert(self._db, message.room, change)
            # What a mentor has since moved or cleared is settled by the store alone.
            expected = len(board.points) - len(change.added)
            if change.kind == "add" and boards.size(self._db, message.room) == expected:
                self._note(message.room, board, change.added)
        return change

    def _begin(self, message: Message, kind: boards.Kind) -> int:
        return boards.begin(self._db, message.room, message.person.id, self.hub.now(), kind)

    def _own(
        self, message: Message, board: Board, numbers: Sequence[int], deed: str
    ) -> list[Point]:
        by_id = {point.id: point for point in board.points}
        if absent := [f"#{number}" for number in numbers if number not in by_id]:
            raise UserError(
                f"The board has no point {listing(absent, 'or', most=5)}. {code('!points')} lists "
                "them."
            )
        points = [by_id[number] for number in numbers]
        if not in_charge(message) and any(point.person != message.person.id for point in points):
            raise UserError(f"Only a mentor can {deed} other people's points.")
        return points

    @contextmanager
    def _changing(self, by: Message) -> Iterator[Board]:
        with self._db.transaction():
            self.check_open(by, board := self.get(by.room))
            yield board
            if by.via is Via.BOARD:  # in the same commit, so that no crash can part the two
                receipts.save(self._db, by, self.hub.now(), {})
        for callback in self._watchers:
            callback(by.room)
