"""A lesson's dry run as text, for `mentorbot lessons preview`."""

from collections.abc import Iterator

from bot.course.classroom.dry_run import DryRun, StepPreview
from bot.course.engine import wording
from bot.course.engine.lesson import MARKED, QUESTIONS, StepKind
from bot.text import count, number


def preview_lines(outcome: DryRun) -> Iterator[str]:
    """What the class hears, by the minute, and under it what it may hear."""
    seconds = 0.0
    explained: set[str] = set()
    for preview in outcome.previews:
        if preview.card.heading:
            yield ""
        yield f"{seconds // 60:2.0f}:{seconds % 60 // 1:02.0f}  {_spoken_text(preview)}"
        yield from (f"         {line}" for line in _notes(preview, explained))
        seconds += preview.seconds
    if outcome.extras:
        yield "\nExtra questions"
    for preview in outcome.extras:
        yield f"       {_spoken_text(preview)}"
        yield from (f"         {line}" for line in _notes(preview, explained))
    if outcome.previews:
        kinds = [preview.card.kind for preview in outcome.previews]
        questions = count(sum(kind in QUESTIONS for kind in kinds), "question")
        exercises = count(kinds.count(StepKind.EXERCISE), "exercise")
        yield f"\nAbout {count(outcome.minutes, 'minute')}, with {questions} and {exercises}."


def _spoken_text(preview: StepPreview) -> str:
    return wording.card_message(preview.card, solo=False).replace("\n", "\n       ")


def _notes(preview: StepPreview, explained: set[str]) -> Iterator[str]:
    card = preview.card
    if preview.picture:
        yield from (*preview.picture.text.splitlines(), f"Plot: {preview.picture.alt}")
    yield from (f"Key point: {point}" for point in card.points)
    yield from (f"If lost: {text}" for text in card.again if text not in explained)
    explained.update(card.again)
    if card.kind is StepKind.CHECK:
        yield f"Goes on at: {'any reply' if card.go_on == 'either' else card.go_on}"
    yield from (f"Hint: {hint}" for hint in card.hints)
    if card.kind in MARKED:
        yield wording.solution(card)
    for option in card.options:
        if option.why and not option.right:
            value = f" ({number(option.value)})" if card.kind is StepKind.NUMBER else ""
            yield f"If {option.text}{value}: {option.why}"
