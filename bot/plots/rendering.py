"""From a scene to its picture. Only drawing one imports matplotlib."""

from dataclasses import dataclass, field
from typing import Literal

from bot.plots.scene import Animation, Scene
from bot.plots.sketch import sketch
from bot.text import plain


@dataclass(frozen=True, slots=True)
class Picture:
    data: bytes = field(repr=False)
    alt: str  # the finding, in a sentence
    text: str  # the same picture in at most 8 lines of characters
    format: Literal["png", "gif"] = "png"


def render(shown: Scene | Animation) -> Picture:
    """A PNG, or a GIF whose alt text and text form are those of its last frame."""
    from bot.plots import encoding, figure

    frames = [shown] if isinstance(shown, Scene) else shown.frames
    images, last = figure.draw(frames), frames[-1]
    alt = plain(last.alt or ". ".join(part.rstrip(".") for part in (last.title, last.note) if part))
    if isinstance(shown, Scene) or len(frames) == 1:
        return Picture(encoding.png(*images), alt, sketch(last))
    return Picture(encoding.gif(images, shown.seconds), alt, sketch(last), "gif")
