"""What can be tapped under an activity, where the platform has buttons."""

from bot.core.messages import Button, Call
from bot.course.engine.cards import Card
from bot.course.engine.lesson import CHECKS, StepKind
from bot.course.engine.marking import letters
from bot.text import code, plain


def under(card: Card, *, solo: bool) -> tuple[Button, ...]:
    if card.kind is StepKind.ROLL:
        return (Button("I'm here", Call("here")),)
    if card.kind in CHECKS:
        return Button("Go on", Call("here")), Button("Explain again", Call("lost"))
    hint = (Button("Hint", Call("hint")),) if card.hints else ()
    skip = (Button("Next", Call("next")),) if solo else ()
    return (*_answers(card), *hint, *skip)


def _answers(card: Card) -> list[Button]:
    if task := card.task:
        return [
            Button("Try it", Call(task.command), asks=f"What follows {code('!' + task.command)}")
        ]
    options = zip(letters(card), card.options, strict=False)
    return [
        Button(f"{letter}) {plain(option.text)}", Call("a", letter)) for letter, option in options
    ] or [Button("Answer", Call("a"), asks="Your answer")]
