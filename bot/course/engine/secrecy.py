"""Which votes the room may be told about. All that is said of votes is made from these alone.

The room saw the open votes and may know who else voted, and each voter knows their own vote. So
hidden votes are counted all together or not at all, and only if they would still differ from each
other with any one of them taken away. Then any of them could be anybody's. And when they are left
out, they might all be alike, whichever way, so that tells nothing either.
"""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass

from bot.course.engine.state import Secrecy, State


@dataclass(frozen=True, slots=True)
class CountableVotes:
    votes: list[str]
    complete: bool  # no hidden vote was left out


def counted(state: State, outcome: Callable[[str], Hashable] = str) -> CountableVotes:
    """The votes on the open card that may be spoken of, where only their `outcome` is told.

    After a discussion no hidden vote counts, as the change in the count could give one away.
    """
    votes = state.votes()
    secret = {p for p in votes if state.attendees[p].secrecy is Secrecy.HIDDEN}
    sizes = Counter(outcome(votes[person]) for person in secret).values()
    mixed = state.round == 1 and len(secret) - max(sizes, default=0) >= 2
    left_out = set() if mixed or state.solo else secret
    return CountableVotes([vote for p, vote in votes.items() if p not in left_out], not left_out)
