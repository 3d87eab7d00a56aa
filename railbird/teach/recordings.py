"""The video or screenshots that a client is taught from, and a few still frames of them."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
from PIL import Image

from glyphs.image.geometry import Pixels, bounds
from pipeline.capture.shot import Shot
from pipeline.capture.sources.files import open_recording

_MOST_STILLS = 96
_MOST_BYTES = 400_000_000
_AT_REST_MS = 250
_LONGEST_GAP_MS = 3000  # a table with an endless animation is never at rest
_CHANGED = 40  # levels; video noise stays below
_FEW_PIXELS = 12  # of one in nine: a changed digit alters more
_SAME_SHAPE = 0.02
_SCREENSHOTS_A_SECOND = 1


class Recordings:
    def __init__(self, paths: Sequence[Path], minutes: float = math.inf) -> None:
        self._recordings = [open_recording(path, _SCREENSHOTS_A_SECOND) for path in paths]
        self._longest_ms = minutes * 60_000
        self.name = self._recordings[0].name

    def shots(self, on_progress: Callable[[float], None] = lambda share: None) -> Iterator[Shot]:
        """One recording after another, timed from zero."""
        begun = now = 0
        for done, recording in enumerate(self._recordings):
            first = None
            for shot in recording:
                first = shot.time_ms if first is None else first
                if (now := begun + shot.time_ms - first) > self._longest_ms:
                    return
                share = (done + recording.progress) / len(self._recordings)
                on_progress(max(share, now / self._longest_ms))
                yield shot._replace(time_ms=now)
            begun = now + 1000 // _SCREENSHOTS_A_SECOND

    def at(self, time_ms: int) -> Pixels | None:
        return next((shot.rgb for shot in self.shots() if shot.time_ms >= time_ms), None)


def pick_stills(recordings: Recordings, on_progress: Callable[[float], None]) -> list[Pixels]:
    """Frames in which something new has come to rest, spread over all of the recordings."""
    stills: list[Pixels] = []
    stride = 1
    for count, shot in enumerate(_at_rest(recordings.shots(on_progress))):
        if count % stride == 0:
            stills.append(np.ascontiguousarray(shot.rgb))
        if len(stills) > max(2, min(_MOST_STILLS, _MOST_BYTES // stills[-1].nbytes)):
            stills, stride = stills[::2], 2 * stride
    return stills


def of_one_size(stills: Sequence[Pixels], zoom: float) -> list[Pixels]:
    """At the commonest size, zoomed. Those of another shape cannot share its boxes."""
    height, width = Counter(still.shape[:2] for still in stills).most_common(1)[0][0]
    size = round(width * zoom), round(height * zoom)
    return [resized(still, size) for still in stills if is_of_shape(still, (width, height))]


def is_of_shape(picture: Pixels, size: tuple[int, int]) -> bool:
    return bool(abs(picture.shape[1] / picture.shape[0] * size[1] / size[0] - 1) < _SAME_SHAPE)


def resized(picture: Pixels, size: tuple[int, int]) -> Pixels:
    if bounds(picture)[2:] == size:
        return picture
    return np.asarray(Image.fromarray(picture).resize(size, Image.Resampling.LANCZOS))


def spread(stills: Sequence[Pixels], count: int) -> list[Pixels]:
    count = min(count, len(stills))
    return [stills[(2 * index + 1) * len(stills) // (2 * count)] for index in range(count)]


def of_the_table(stills: Sequence[Pixels]) -> list[Pixels]:
    """Without those that are unlike most: a lobby, or a window in the way."""
    samples = np.array([still[::8, ::8, 1] for still in stills], np.int16)
    changed = (np.abs(samples - np.median(samples, axis=0)) > _CHANGED / 2).mean(axis=(1, 2))
    limit = 0.1 + 2 * np.median(changed)
    return [still for still, share in zip(stills, changed, strict=True) if share <= limit]


def _at_rest(shots: Iterable[Shot]) -> Iterator[Shot]:
    kept: Shot | None = None
    since_ms = 0
    for shot, following in pairwise(chain(shots, [None])):
        assert shot is not None
        moves_on = following is None or _differ(shot, following)
        lasted = following is None or following.time_ms - since_ms >= _AT_REST_MS
        overdue = kept is not None and shot.time_ms - kept.time_ms >= _LONGEST_GAP_MS
        if moves_on and (lasted or overdue) and (kept is None or _differ(kept, shot)):
            yield (kept := shot)
        if moves_on and following:
            since_ms = following.time_ms


def _differ(one: Shot, other: Shot) -> bool:
    if one.bgrx.shape != other.bgrx.shape:
        return True
    difference = one.bgrx[::3, ::3, 1].astype(np.int16) - other.bgrx[::3, ::3, 1]
    return bool(np.count_nonzero(np.abs(difference) > _CHANGED) > _FEW_PIXELS)
