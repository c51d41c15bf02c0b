"""The mentor's own sentences around a card. None of them ever names a learner."""

from collections import Counter
from collections.abc import Sequence
from statistics import median
from typing import Literal

from bot.course.engine.cards import AnswerOption, Card
from bot.course.engine.effects import Score
from bot.course.engine.lesson import ACTIVITIES, CHECKS, TASKS, StepKind
from bot.course.engine.marking import Mark, letters
from bot.course.engine.secrecy import CountableVotes
from bot.text import code, count, from_markdown, listing, number, percent

SOLVED, TRIED = "solved", "tried"  # the votes on a task
PRESENT = "here"  # the vote on a check

MIN_ANSWERS = 3  # among fewer answers, anything said about them would tell who was wrong

# Which votes a count is of: all of them, the open ones, or all before the discussion.
Among = Literal["all", "open", "first"]
_AMONG = {"open": "In the channel", "first": "Before the discussion"}

NEXT = code("!next")
RESUMED = {
    "mentor": "On we go.",
    "silence": "Welcome back. On we go.",
    "away": "I was away for a moment. If you sent me something meanwhile, send it again.",
    "quiz": "Back to the lesson.",
}
PAUSED = "It has gone quiet, so I will wait here. Say anything when you are back."
LATECOMERS = from_markdown("Anyone who comes late can say `!recap`.")
QUIZ_DROPPED = from_markdown("It has gone quiet, so the quiz ends here. `!quiz` starts another.")
ADDED_TO = from_markdown("Here I add what you type to the lesson's own data and settings.")
TYPE_MORE = from_markdown("This one needs something after the command. `!hint` helps.")
# Late replies to a check arrive after it is put again, so "no" must mean what it meant.
CHECK_AGAIN = {"yes": "Is that clearer?", "no": "Any doubts left?", "either": "Still with me?"}
LOST_HEARD = "Thanks for saying so. The class gets another explanation, and nobody is named."
NO_OTHER_WAY = from_markdown(
    "That is a fair place to be stuck. Tell me which part with `!ask`, here or in private, and "
    "if I can't answer, a mentor will."
)
DISCUSS = (
    "The room is split, which makes this worth a talk. Tell each other why you chose as you did, "
    "then vote again. Your vote stands unless you change it."
)
DISCUSS_AGAIN = "Another split. Compare your reasons, then vote again."
_TRICKY = "That was a tricky one."
_PRAISE = ("Well done.", "Nicely done.", "Good thinking.")


def card_message(card: Card, *, solo: bool) -> str:
    """The card's whole message."""
    if card.kind not in ACTIVITIES:
        return f"{card.heading} {card.text}".strip()
    options = " ".join(
        f"({letter}) {option.text}"
        for letter, option in zip(letters(card), card.options, strict=False)
    )
    label = {StepKind.GUESS: "Guess:", StepKind.EXERCISE: "Exercise:"}.get(card.kind, "")
    if label[:-1].lower() in card.text.lower():
        label = ""
    instruction = how_to_answer(card, solo=solo)
    return " ".join(
        filter(None, (card.heading, label, card.text, options, instruction and f"[{instruction}]"))
    )


def how_to_answer(card: Card, *, solo: bool) -> str:
    if card.kind in CHECKS:
        return "yes or no" if solo else ""
    if card.kind in TASKS:
        ways = {
            f"{code('!hint')} helps": card.hints,
            "my tips come in private": card.kind is StepKind.EXERCISE and not solo,
            f"{NEXT} goes on": solo,
        }
        return "; ".join(filter(ways.get, ways))
    if letters(card):
        return f"type {listing(letters(card), 'or')}"
    if card.kind is StepKind.WORD:
        return "type a word or two" if solo else f"answer with {code('!a WORD')}"
    return "type a number"


def no_answer(card: Card) -> str:
    """Why a vote was not taken. It does not quote the vote, which stays out of the transcript."""
    if letters(card):
        return f"I need one letter: {listing(letters(card), 'or')}."
    if card.kind is StepKind.WORD:
        return "I need one answer, in a word or two."
    return f"I need one number, such as {code('0.25')}, {code('1/4')} or {code('25%')}."


def waiting_for(card: Card, *, solo: bool) -> str:
    """What to do now, for someone who did something else."""
    if card.task:
        what = f"This one is done with {code('!' + card.task.command)}"
    elif card.kind in CHECKS:
        what = f"Say {code('!here')} to go on, or {code('!lost')} for another explanation"
    else:
        what = f"I am waiting for an answer: {how_to_answer(card, solo=solo)}"
    return f"{what}. {NEXT} skips it." if solo else f"{what}."


def nudge(card: Card, hint: str) -> str:
    if card.kind in CHECKS:
        return f"Anyone there? A quick {code('!here')} is all I need."
    if card.kind is StepKind.TRY and card.task:
        return f"Have a go: {code(card.task.example)} will do, and nothing can break."
    return f"Take your time: a wrong try costs nothing. {f'Hint: {hint}' if hint else ''}".strip()


def solution(card: Card, *, lettered: bool = True) -> str:
    """The right answer, and why. Its letter means something only beside the options."""
    if card.task:
        return f"One way: {code(card.task.example)}. {card.explain}".strip()
    if card.kind is StepKind.NUMBER:
        return f"The answer is {_amount(card, card.answer)}. {card.explain}"
    index, right = next(pair for pair in enumerate(card.options) if pair[1].right)
    lead = "The answer is"
    if letters(card):
        lead = f"{lead} ({letters(card)[index]})" if lettered else f"{lead}:"
    return " ".join(filter(None, (lead, sentence(right.text), right.why, card.explain)))


def own_verdict(card: Card, marks: Sequence[Mark]) -> str:
    """What someone who is alone hears as a question closes."""
    sentences = ["Right!" if each.right else "Not quite." for each in marks[:1]]
    sentences += [each.slip.why for each in marks if each.slip]
    return " ".join(filter(None, (*sentences, solution(card))))


def verdict(card: Card, marks: Sequence[Mark], tally: Score, among: Among, *, turn: int) -> str:
    """What a room hears as a question closes.

    Unless a crowd was counted in full, it hears of every known mistake, made or not.
    """
    if among == "all" and not marks:
        return solution(card)
    slips = [option for option in card.options if not option.right]
    if tally.answered < MIN_ANSWERS or (among != "all" and not tally.right):
        sentences = [solution(card), "Well done if you had it."]
    elif among != "all":
        sentences = [f"{_AMONG[among]}, {tally.right} of {tally.answered} got it.", solution(card)]
    else:
        slips = [slip for slip, _ in Counter(e.slip for e in marks if e.slip).most_common()]
        score = f"{tally.right} of {tally.answered} got it." if tally.right else _TRICKY
        praise = _PRAISE[turn % len(_PRAISE)] * (tally.right == tally.answered)
        sentences = [score, praise, solution(card)]
    traps: dict[str, str] = {}
    for slip in slips:  # words for one mistake share its explanation
        traps.setdefault(slip.why, _trap(card, slip))
    return " ".join(filter(None, (*sentences, *traps.values())))


def _trap(card: Card, slip: AnswerOption) -> str:
    if card.kind is StepKind.NUMBER:
        return f"A common slip gives {_amount(card, slip.value)} ({slip.text}). {slip.why}"
    name = f"({letters(card)[card.options.index(slip)]})" if letters(card) else slip.text
    return f"Why not {name}? {slip.why}"


def _amount(card: Card, value: float) -> str:
    return percent(value) if card.in_percent and "percent" in card.text else number(value)


def unfinished(title: str) -> str:
    return f"We were in the middle of {sentence(title)} {code('!lesson stop')} ends it."


def guesses(card: Card, counted: CountableVotes) -> str:
    if not counted.votes:
        return ""
    whose = "Your guesses" if counted.complete else "The guesses in the channel"
    if letters(card):
        counts = sorted(Counter(counted.votes).items())
        return f"{whose}: {listing(f'{n} for ({vote})' for vote, n in counts)}. Let's see."
    values = sorted(map(float, counted.votes))
    low, middle, high = map(number, (values[0], median(values), values[-1]))
    if values[0] == values[-1]:
        return f"{'You guess' if counted.complete else 'The channel guesses'} {low}. Let's see."
    return f"{whose} run from {low} to {high}, with {middle} in the middle. Let's see."


def exercise_closed(card: Card, counted: CountableVotes, *, solo: bool) -> str:
    solved = counted.votes.count(SOLVED)
    if solo and solved:
        return ""
    where = "" if counted.complete else " in the channel"
    praise = f"{count(solved, 'person', 'people')} solved it{where}. " if solved else ""
    return praise + solution(card)


def vote_kept(vote: str, other: str) -> str:
    command = code(f"!a {_shown(other)}")
    return f"Your answer is still {_shown(vote)}. To change it, say {command}."


def vote_changed(vote: str, old: str) -> str:
    command = code(f"!a {_shown(old)}")
    return f"Your answer is now {_shown(vote)}. If you did not mean that, say {command}."


def vote_taken(vote: str) -> str:
    return f"Got it: {_shown(vote)}. You can change it until the question closes."


def _shown(vote: str) -> str:
    return vote.removesuffix(".0")


def solved(card: Card, *, solo: bool) -> str:
    if not solo:
        return "That does it. Well done!"
    return " ".join(filter(None, ("That does it!", card.explain, f"{NEXT} goes on.")))


def sentence(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."
