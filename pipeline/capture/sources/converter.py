"""Turns a video's decoded frames into upright, square sRGB pixels, as a screen gives them."""

from collections.abc import Iterable
from typing import cast

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray
from PIL import Image

from glyphs.image.geometry import Pixels
from glyphs.locate.pose import as_image
from pipeline.capture.sources.hdr import ToneMap, is_hdr

_WORD = 8  # pixels of a plane that are compared at once
_SQUARE = 0.005  # resizing to even sides leaves pixels this far from square
_WORTH_PATCHING = 0.1  # of the picture changed, at most


def square_size(width: int, height: int, aspect: float) -> tuple[int, int]:
    """A picture's size in square pixels. No side shrinks, so that no detail is lost."""
    return round(width * max(1, aspect)), round(height / min(1, aspect))


class Converter:
    """Lossless recordings are planes of green, blue and red, and change little between frames.

    Interleaving only what changed takes a third of the time that FFmpeg takes for all of it.
    """

    def __init__(self, aspect: float = 1) -> None:
        """`aspect` is a pixel's width over its height."""
        self._aspect = aspect if abs(aspect - 1) > _SQUARE else 1
        self._tone_map = ToneMap()
        self._reformatter = VideoReformatter()
        self._planes: list[NDArray[np.uint64]] = []
        self._width = 0
        self._padded: Pixels = np.zeros((0, 0, 4), np.uint8)

    def bgrx(self, frame: av.VideoFrame) -> Pixels:
        is_planar = frame.format.name == "gbrp" and frame.planes[0].line_size % _WORD == 0
        if is_hdr(frame):
            pixels = self._tone_map.bgrx(frame)
        else:
            pixels = self._patched(frame) if is_planar else self._converted(frame)
        if self._aspect != 1:
            size = square_size(frame.width, frame.height, self._aspect)
            pixels = np.asarray(as_image(pixels).resize(size, Image.Resampling.LANCZOS))
        # A phone stores its picture as its panel lies, and notes how to turn it.
        if turns := round(frame.rotation / 90) % 4:
            return np.ascontiguousarray(np.rot90(pixels, turns))
        return pixels

    def _converted(self, frame: av.VideoFrame) -> Pixels:
        # Threads would cost more than they save, and the other cores have the reading to do.
        converted = self._reformatter.reformat(frame, format="bgra", threads=1)
        return converted.to_ndarray().view(np.uint8)

    def _patched(self, frame: av.VideoFrame) -> Pixels:
        planes = cast(Iterable[bytes], frame.planes)  # buffers, though not annotated as such
        green, blue, red = (np.frombuffer(plane, np.uint64) for plane in planes)
        before, self._planes = self._planes, [blue, green, red]
        shape = frame.height, frame.planes[0].line_size, 4
        width_before, self._width = self._width, frame.width
        if (shape, frame.width) == (self._padded.shape, width_before):
            changed = np.flatnonzero(
                (blue != before[0]) | (green != before[1]) | (red != before[2])
            )
            if len(changed) <= _WORTH_PATCHING * len(green):
                self._padded = self._padded.copy()
                words = self._padded.reshape(-1, _WORD, 4)
                patch = words[changed]
                for channel, plane in enumerate(self._planes):
                    patch[..., channel] = plane[changed].view(np.uint8).reshape(-1, _WORD)
                words[changed] = patch
                return self._padded[:, : frame.width]
        self._padded = np.zeros(shape, np.uint8)
        self._padded[:, : frame.width] = self._converted(frame)
        return self._padded[:, : frame.width]
