"""Turns a video's decoded frames into upright pixels, as a screen gives them."""

from collections.abc import Iterable
from typing import cast

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from glyphs.image.geometry import Pixels

_WORD = 8  # pixels of a plane that are compared at once
_WORTH_PATCHING = 0.1  # of the picture changed, at most


class Converter:
    """Lossless recordings are planes of green, blue and red, and change little between frames.

    Interleaving only what changed takes a third of the time that FFmpeg takes for all of it.
    """

    def __init__(self) -> None:
        self._reformatter = VideoReformatter()
        self._planes: list[NDArray[np.uint64]] = []
        self._width = 0
        self._padded: Pixels = np.zeros((0, 0, 4), np.uint8)

    def bgrx(self, frame: av.VideoFrame) -> Pixels:
        is_planar = frame.format.name == "gbrp" and frame.planes[0].line_size % _WORD == 0
        pixels = self._patched(frame) if is_planar else self._converted(frame)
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
