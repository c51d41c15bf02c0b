"""Images to PNG and GIF files, by Pillow. A palette makes a PNG small, and quick to write."""

from collections.abc import Iterable
from heapq import nlargest
from io import BytesIO
from typing import Any

from PIL import Image

_REST_MS = 2000  # on the last frame
_MOST_COLOURS = 255  # a GIF needs one more, for pixels that do not change
_FIRST_COLOURS, _LATER_COLOURS = 128, 16  # the most that each frame adds to the palette


def png(image: Image.Image) -> bytes:
    (paletted,) = _paletted([image])
    paletted.save(file := BytesIO(), "PNG", compress_level=1)
    return file.getvalue()


def gif(images: Iterable[Image.Image], seconds: float) -> bytes:
    first, *rest = _paletted(images)
    durations = [max(20, 1000 * seconds / (len(rest) + 1))] * len(rest) + [_REST_MS]
    file = BytesIO()
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return file.getvalue()


def _paletted(images: Iterable[Image.Image]) -> list[Image.Image]:
    """The images on one palette of their commonest colours.

    Pillow's own quick choice of a palette would merge the pale tints of neighbouring regions.
    """
    colours: dict[bytes, bytes] = {}  # by their top six bits, which is all that Pillow compares
    palette = Image.new("P", (1, 1))
    frames: list[Image.Image] = []
    for image in images:
        # Counting is slow with room for every pixel's own colour, which only a crowd needs.
        counted: Any = image.getcolors(2**14) or image.getcolors(image.width * image.height)
        for _, colour in nlargest(_LATER_COLOURS if frames else _FIRST_COLOURS, counted):
            if len(colours) < _MOST_COLOURS:
                colours.setdefault(bytes(part & ~3 for part in colour), bytes(colour))
        palette.putpalette(b"".join(colours))
        frames.append(image.quantize(palette=palette, dither=Image.Dither.NONE))
    for frame in frames:
        frame.putpalette(b"".join(colours.values()))
    return frames
