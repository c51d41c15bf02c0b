"""Each room's board: who may change it, and who hears when it changes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from bot.core.environment import Environment
from bot.core.messages import Message, RoomId, Via
from bot.datasets.board import Board, Point
from bot.datasets.tuning import Tuning
from bot.errors import UserError
from bot.models import store
from bot.text import code, listing
from bot.whiteboard.store import boards, receipts


def in_charge(message: Message) -> bool:
    """Whether the speaker may change a locked board, and other people's points."""
    return message.person.mentor or message.room.private or message.via is Via.LESSON


def _check_on_record(message: Message) -> None:
    if message.off_record and not message.room.private:
        raise UserError(
            "Everyone sees the board, and it is on the record, so I make no off-record change to "
            f"it. Send me {code('!add')} in private, for a board of your own."
        )


class Boards:
    def __init__(self, env: Environment) -> None:
        self.env, self._db = env, env.db
        self.on_change: list[Callable[[RoomId], None]] = []  # locks and settings included

    def get(self, room: RoomId) -> Board:
        return boards.load(self._db, room)

    def lock(self, message: Message, locked: bool) -> None:
        with self._changing(message) as board:
            boards.save_settings(self._db, message.room, replace(board, locked=locked))

    def tune(self, message: Message, tuning: Tuning) -> None:
        """Change how the board is fitted, for its pages and for everyone's model of it."""
        _check_on_record(message)
        with self._changing(message) as board:
            boards.save_settings(self._db, message.room, replace(board, tuning=tuning))
            store.rejoin_board(self._db, message.room)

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
        room, person, now = message.room, message.person.id, self.env.now()
        with self._changing(message) as board:
            replaced = boards.retract(self._db, room, person, message.ref) if message.edited else 0
            board = self.get(room) if replaced else board
            board.check_fit(points)
            owned = [replace(point, person=person, at=now) for point in points]
            change = self._begin(message, "add")
            added = boards.add(self._db, room, change, owned, message.ref)
        return added, replaced

    def move(self, message: Message, number: int, to: Point) -> Point:
        """Change a point's values. Moves of one point in a row, as in a drag, are undone as one."""
        _check_on_record(message)
        with self._changing(message) as board:
            (old,) = self._changeable_points(message, board, [number], "move")
            replace(board, points=(old,)).check_fit([to])
            last = boards.last_change(self._db, message.room, message.person.id)
            again = last and last.kind == "move" and last.added == (old,)
            change = last.id if last and again else self._begin(message, "move")
            moved = replace(old, x=to.x, label=to.label)
            boards.move(self._db, message.room, change, moved)
        return moved

    def clear(self, message: Message, numbers: Sequence[int]) -> None:
        with self._changing(message) as board:
            points = self._changeable_points(message, board, numbers, "clear")
            boards.remove(self._db, message.room, self._begin(message, "clear"), points)

    def undo(self, message: Message) -> boards.Change:
        with self._changing(message) as board:
            change = boards.last_change(self._db, message.room, message.person.id)
            if change is None:
                raise UserError("You have no change to the board that I could take back.")
            if change.kind == "clear" and change.removed:
                board.check_fit(change.removed)
            boards.revert(self._db, message.room, change)
        return change

    def _begin(self, message: Message, kind: boards.ChangeKind) -> int:
        return boards.begin(self._db, message.room, message.person.id, self.env.now(), kind)

    def _changeable_points(
        self, message: Message, board: Board, numbers: Sequence[int], verb: str
    ) -> list[Point]:
        by_id = {point.id: point for point in board.points}
        if absent := [f"#{number}" for number in numbers if number not in by_id]:
            raise UserError(
                f"The board has no point {listing(absent, 'or', most=5)}. {code('!points')} lists "
                "them."
            )
        points = [by_id[number] for number in numbers]
        if not in_charge(message) and any(point.person != message.person.id for point in points):
            raise UserError(f"Only a mentor can {verb} other people's points.")
        return points

    @contextmanager
    def _changing(self, by: Message) -> Iterator[Board]:
        with self._db.transaction():
            self.check_open(by, board := self.get(by.room))
            yield board
            if by.via is Via.BOARD:  # in the same commit, so that no crash can part the two
                receipts.save(self._db, by, self.env.now(), {})
        for callback in self.on_change:
            callback(by.room)
