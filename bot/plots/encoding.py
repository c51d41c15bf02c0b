"""Pixels to PNG and GIF, through a palette: a quarter of the bytes to compress."""

from collections.abc import Iterable
from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

Pixels = NDArray[np.uint8]  # (rows, columns, RGBA)

_CLEAR = 255  # the palette's entry for a pixel that the frame before already shows
_REST_MS = 2000


def png(pixels: Pixels) -> bytes:
    file = BytesIO()
    _paletted(_packed(pixels)).save(file, "png", compress_level=2)
    return file.getvalue()


def gif(frames: Iterable[Pixels], count: int, seconds: float) -> bytes:
    """A looping GIF in which each frame holds only the pixels that changed."""
    parts: list[bytes] = []
    before = None
    for index, pixels in enumerate(frames):
        now = _packed(pixels).copy()
        if before is None:
            image, corner = _paletted(now), (0, 0)
            parts += GifImagePlugin.getheader(image, info={"loop": 0})[0]
        else:
            changed = now != before
            rows, columns = _extent(changed.any(axis=1)), _extent(changed.any(axis=0))
            image = _paletted(now[rows, columns] * changed[rows, columns])
            corner = columns.start, rows.start
        parts += GifImagePlugin.getdata(
            image,
            corner,
            duration=_REST_MS if index == count - 1 else max(20, 1000 * seconds / count),
            transparency=_CLEAR,
            disposal=1,
            include_color_table=True,
        )
        before = now
    return b"".join([*parts, b";"])


def _packed(pixels: Pixels) -> NDArray[np.uint32]:
    return pixels.view("<u4")[..., 0]


def _extent(flags: NDArray[np.bool_] | np.bool_) -> slice:
    where = np.flatnonzero(flags)
    return slice(int(where[0]), int(where[-1]) + 1) if where.size else slice(0, 1)


def _paletted(packed: NDArray[np.uint32]) -> Image.Image:
    """The picture in its 255 commonest colours. Pixels that are 0 become `_CLEAR`.

    A plot is mostly runs of one colour, so working on runs is several times faster than Pillow's
    quantisers, which visit every pixel.
    """
    flat = packed.ravel()
    breaks = np.ones(flat.size + 1, bool)
    np.not_equal(flat[1:], flat[:-1], out=breaks[1:-1])
    edges = np.flatnonzero(breaks)
    runs, lengths = flat.take(edges[:-1]), np.diff(edges)
    bins = (runs >> 3 & 0x1F | runs >> 6 & 0x3E0 | runs >> 9 & 0x7C00).astype(np.intp)
    areas = np.bincount(bins, lengths)
    used = np.flatnonzero(areas > 0)
    used = used[np.argsort(-areas[used])]

    # A colour from each bin stands for it: that of a long run, so that flat areas stay exact.
    chosen = np.zeros(len(areas), "<u4")
    chosen[bins] = runs
    for least in (8, packed.shape[1]):
        long = np.flatnonzero(lengths > least)
        chosen[bins[long]] = runs[long]
    colours = chosen[used].view(np.uint8).reshape(-1, 4)[:, :3]

    common, rare = colours[:_CLEAR].astype(np.float32), colours[_CLEAR:].astype(np.float32)
    gaps = rare @ (-2 * common.T)
    gaps += (common**2).sum(axis=1)
    nearest = gaps.argmin(axis=1)
    entries = np.zeros(len(areas), np.uint8)
    entries[used] = np.append(np.arange(len(common)), nearest)
    indices = np.repeat(np.where(runs == 0, np.uint8(_CLEAR), entries.take(bins)), lengths)
    image = Image.fromarray(indices.reshape(packed.shape))
    image.putpalette(colours[:_CLEAR].tobytes().ljust(768, b"\0"))
    return image
