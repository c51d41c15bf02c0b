"""A rehearsed lesson as text, for `mentorbot lessons preview`."""

from collections.abc import Iterator

from bot.services.classroom.rehearsal import Rehearsal, Scene
from bot.teaching import wording
from bot.teaching.lesson import MARKED, QUESTIONS, Kind
from bot.text import count, number


def preview_lines(rehearsal: Rehearsal) -> Iterator[str]:
    """What the class hears, by the minute, and under it what it may hear."""
    seconds = 0.0
    explained: set[str] = set()
    for scene in rehearsal.scenes:
        if scene.card.heading:
            yield ""
        yield f"{seconds // 60:2.0f}:{seconds % 60 // 1:02.0f}  {_spoken_text(scene)}"
        yield from (f"         {line}" for line in _notes(scene, explained))
        seconds += scene.seconds
    if rehearsal.extras:
        yield "\nExtra questions"
    for scene in rehearsal.extras:
        yield f"       {_spoken_text(scene)}"
        yield from (f"         {line}" for line in _notes(scene, explained))
    if rehearsal.scenes:
        kinds = [scene.card.kind for scene in rehearsal.scenes]
        questions = count(sum(kind in QUESTIONS for kind in kinds), "question")
        exercises = count(kinds.count(Kind.EXERCISE), "exercise")
        yield f"\nAbout {count(rehearsal.minutes, 'minute')}, with {questions} and {exercises}."


def _spoken_text(scene: Scene) -> str:
    return wording.asking(scene.card, solo=False).replace("\n", "\n       ")


def _notes(scene: Scene, explained: set[str]) -> Iterator[str]:
    card = scene.card
    if scene.picture:
        yield from (*scene.picture.text.splitlines(), f"Plot: {scene.picture.alt}")
    yield from (f"Key point: {point}" for point in card.points)
    yield from (f"If lost: {text}" for text in card.again if text not in explained)
    explained.update(card.again)
    if card.kind is Kind.CHECK:
        yield f"Goes on at: {'any reply' if card.go_on == 'either' else card.go_on}"
    yield from (f"Hint: {hint}" for hint in card.hints)
    if card.kind in MARKED:
        yield wording.solution(card)
    for option in card.options:
        if option.why and not option.right:
            value = f" ({number(option.value)})" if card.kind is Kind.NUMBER else ""
            yield f"If {option.text}{value}: {option.why}"
