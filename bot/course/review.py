"""When each question is worth asking again, by FSRS.

Nothing is stored for this: a learner's answers, from classes, quizzes and reviews alike, are
replayed. So erasing the answers erases the schedule.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from bot.course.store.classes import Answer


@dataclass(frozen=True, slots=True)
class ReviewItem:
    question: str
    due: float
    missed: bool  # when it was last asked
    recall: float  # the chance that they still know it


def review_items(answers: Iterable[Answer], now: float) -> list[ReviewItem]:
    """From answers that are oldest first. Misses come first, then what is likeliest forgotten."""
    from fsrs import Card, Rating, Scheduler

    at_once = [timedelta(0)]  # a miss is due until it has been put right
    scheduler = Scheduler(learning_steps=at_once, relearning_steps=at_once, enable_fuzzing=False)
    cards: dict[str, tuple[Card, bool]] = {}
    for answer in answers:
        card, _ = cards.get(answer.question) or (Card(card_id=0), False)
        rating = Rating.Good if answer.correct else Rating.Again
        card, _ = scheduler.review_card(card, rating, datetime.fromtimestamp(answer.at, UTC))
        cards[answer.question] = (card, not answer.correct)
    today = datetime.fromtimestamp(now, UTC)
    items = (
        ReviewItem(
            name, card.due.timestamp(), missed, scheduler.get_card_retrievability(card, today)
        )
        for name, (card, missed) in cards.items()
    )
    return sorted(items, key=lambda each: (not each.missed, each.recall, each.due))
