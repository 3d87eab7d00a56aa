"""A table's picture, rebuilt from its frames, and where its fields lie in it."""

from collections.abc import Iterable, Iterator
from itertools import compress

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from glyphs.image.geometry import Box, Pixels
from glyphs.profile.layout import FloatingLayout
from glyphs.profile.spec import Profile
from glyphs.values.field import Field
from pipeline.messages import Frame, Keyframe, Sight
from pipeline.tiles import CorruptFrameError, TileDecoder, tiles_under


class Canvas:
    """The picture since a keyframe. A `profile` is always the one that the keyframe names."""

    def __init__(self, key: Keyframe, key_seq: int) -> None:
        self.key, self.key_seq = key, key_seq
        self.seq = key_seq - 1
        self._decoder = TileDecoder(key.width, key.height)
        self._boxes: dict[Field, Box] = {}
        self._tiles: NDArray[np.bool_] | None = None
        """For each field, the tiles under it."""

    @property
    def picture(self) -> Pixels:
        return self._decoder.picture

    def apply(self, frame: Frame) -> NDArray[np.bool_]:
        """Returns which tiles changed."""
        changed = self._decoder.apply(frame.tiles)
        self.seq = frame.seq
        return changed

    def boxes(self, profile: Profile) -> dict[Field, Box]:
        if len(self.key.anchors) != len(profile.spec.layout.seats) + 1:
            raise CorruptFrameError(f"the keyframe does not fit profile {profile.name}")
        self._boxes = self._boxes or profile.boxes(self.key.anchors)
        return self._boxes

    def fields_under(self, changed: NDArray[np.bool_], profile: Profile) -> Iterator[Field]:
        boxes = self.boxes(profile)
        if self._tiles is None:
            self._tiles = np.zeros((len(boxes), *changed.shape), bool)
            for tiles, box in zip(self._tiles, boxes.values(), strict=True):
                tiles[tiles_under(box.grown(1))] = True
        return compress(boxes, np.asarray(self._tiles[:, changed].any(axis=1)).tolist())


def as_read_by(profile: Profile, key: Keyframe) -> Keyframe:
    """A floating table is read by a profile that its agent may never have heard of."""
    if not isinstance(layout := profile.spec.layout, FloatingLayout):
        return key
    return replace(key, table=replace(key.table, profile=profile.reference), anchors=layout.anchors)


def pictures(
    frames: Iterable[Frame], canvas: Canvas | None = None
) -> Iterator[tuple[Frame, Canvas | None]]:
    """Each frame, with the picture as of that frame if it can be rebuilt."""
    for frame in frames:
        try:
            if frame.key:
                canvas = Canvas(frame.key, frame.seq)
            if canvas and frame.seq == canvas.seq + 1 and frame.sight is Sight.VISIBLE:
                canvas.apply(frame)
            else:
                canvas = None
        except CorruptFrameError:
            canvas = None
        yield frame, canvas
