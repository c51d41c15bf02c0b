"""How long things take in a class, in seconds."""

from bot.course.engine.lesson import StepKind
from bot.text import spans

# The longest that an activity stays open, and what it usually takes when people take part.
LIMIT = {
    StepKind.ROLL: 45,
    StepKind.RECALL: 40,
    StepKind.CHECK: 40,
    StepKind.GUESS: 60,
    StepKind.TRY: 75,
    StepKind.CHOICE: 75,
    StepKind.WORD: 75,
    StepKind.NUMBER: 120,
    StepKind.EXERCISE: 120,
}
USUAL = {kind: seconds * 0.6 for kind, seconds in LIMIT.items()}

LOOK = 12  # at a plot
NUDGE = 45  # from the nudge to the pause
DISCUSSION = 35
LULL = 25  # a discussion or an exercise goes on until it has been quiet for this long
GIVEN_UP = 50  # from the last try to the close, once most have tried and someone has solved it
SECOND_THOUGHTS = 3  # from the last answer to the close
ARRIVALS = 15  # likewise for the first activity, when nobody knows yet who is here
PLAY = 12  # likewise after a command, whose reply is still to be read
AFTER_COMMAND = 8
AFTER_MENTOR = 20
MOST_BUSY = 60  # learners hold the class no longer than this, so that nobody can stall it
MOST_DELAY = 600  # nor do tips and hints that wait to be sent hold an activity longer than this
PRESENT = 360  # after which someone silent is no longer waited for
ABANDONED = 12 * 3600  # after which a class that fell silent is closed


def reading(text: str, words_per_minute: float, *, picture: bool = False) -> float:
    """A formula is read sign by sign: three characters of it count as a word."""
    words = sum(len(piece) / 3 if is_code else len(piece.split()) for is_code, piece in spans(text))
    return max(2.0, words * 60 / words_per_minute) + LOOK * picture
