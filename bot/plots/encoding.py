"""Pixels to PNG and GIF, through a palette: a quarter of the bytes to compress."""

import struct
from collections.abc import Iterable
from io import BytesIO

import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image, PngImagePlugin

Pixels = NDArray[np.uint8]  # (rows, columns, RGBA)

_CLEAR = 255  # the palette's entry for a pixel that the frame before already shows
_REST_MS = 2000


def png(pixels: Pixels) -> bytes:
    """ISA-L packs the rows as small as Pillow's own writer does, in a tenth of the time."""
    indices, palette = _paletted(_packed(pixels))
    height, width = indices.shape
    rows = np.zeros((height, 1 + width), np.uint8)  # each begins with its filter: 0, for none
    rows[:, 1:] = indices
    file = BytesIO()
    file.write(b"\x89PNG\r\n\x1a\n")
    for name, data in (
        (b"IHDR", struct.pack(">2I5B", width, height, 8, 3, 0, 0, 0)),  # 8 bits, by palette
        (b"PLTE", palette),
        (b"IDAT", isal_zlib.compress(rows.data, 2)),
        (b"IEND", b""),
    ):
        PngImagePlugin.putchunk(file, name, data)
    return file.getvalue()


def gif(frames: Iterable[Pixels], count: int, seconds: float) -> bytes:
    """A looping GIF in which each frame holds only the pixels that changed."""
    parts: list[bytes] = []
    before = None
    for index, pixels in enumerate(frames):
        now = _packed(pixels).copy()
        if before is None:
            image, corner = _image(now), (0, 0)
            parts += GifImagePlugin.getheader(image, info={"loop": 0})[0]
        else:
            changed = now != before
            rows, columns = _extent(changed.any(axis=1)), _extent(changed.any(axis=0))
            image = _image(now[rows, columns] * changed[rows, columns])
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


def _image(packed: NDArray[np.uint32]) -> Image.Image:
    indices, palette = _paletted(packed)
    image = Image.fromarray(indices)
    image.putpalette(palette)
    return image


def _paletted(packed: NDArray[np.uint32]) -> tuple[NDArray[np.uint8], bytes]:
    """Indices into the 255 commonest colours, and those. Pixels that are 0 become `_CLEAR`.

    A plot is mostly runs of one colour, so working on runs is several times faster than Pillow's
    quantisers, which visit every pixel.
    """
    flat = packed.ravel()
    breaks = np.empty(flat.size + 1, bool)
    breaks[0] = breaks[-1] = True
    np.not_equal(flat[1:], flat[:-1], out=breaks[1:-1])
    edges = np.flatnonzero(breaks)
    runs, lengths = flat.take(edges[:-1]), edges[1:] - edges[:-1]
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
    return indices.reshape(packed.shape), colours[:_CLEAR].tobytes().ljust(768, b"\0")
