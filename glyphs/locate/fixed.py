"""Finds and follows tables whose picture scales as a whole, by their scenery."""

from collections.abc import Sequence

import numpy as np

from glyphs.errors import ProfileError
from glyphs.image.geometry import Box, Pixels, Points, joined
from glyphs.locate.coarse_search import CoarseSearch
from glyphs.locate.colours import Swatches
from glyphs.locate.edge_alignment import EdgeAligner
from glyphs.locate.placement import Obstacle, Placement
from glyphs.locate.pose import Pose
from glyphs.locate.pyramid import Pyramid
from glyphs.profile.layout import FixedLayout
from glyphs.profile.scenery import load_scenery
from glyphs.profile.spec import Profile

_GUESSES = 40
_FEWEST_EDGES = 30  # points that face each way
_EDGES_AGREE = 0.65
_COLOURS_AGREE = 0.8
_SAME_COLOUR = 40  # levels, in any channel
_SNAP = 1.5  # pixels by which a corner may be moved to give a likelier pose
_SAME_SHAPE = 0.02  # of the ratio of width to height
_CORRECTED = 0.9  # of the fit, so that a profile whose colours need no correction wins
_GRID = 8
_COVERED = 0.1  # of the scenery among the fields; chips and cards in flight hide less
_MOSTLY_GONE = 0.6
_MOVED = 0.25  # of an edge's contrast; a shift by one pixel changes half of it or more
_BLURRED = 0.5  # the same, for a table that a codec has smeared
_SURELY_THERE = 0.8  # of the edges


class FixedLocator:
    def __init__(self, profile: Profile, layout: FixedLayout) -> None:
        self._profile, self._layout = profile, layout
        scenery = load_scenery(profile, layout)
        self._search = CoarseSearch(scenery)
        self._aligner = EdgeAligner(scenery, self._search.cell)
        edges = self._aligner.edges[1]
        sideways = np.abs(edges.slopes[0]) > np.abs(edges.slopes[1])
        if min(sideways.sum(), (~sideways).sum()) < _FEWEST_EDGES:
            raise ProfileError(
                f"`layout.scenery` ({layout.scenery}) has too few edges to find a table by: "
                "outside the fields it needs lighter and darker parts that meet, in both directions"
            )
        # Three pixels across each edge, for edges that face sideways and those that face up.
        ys, xs = edges.ys.astype(int), edges.xs.astype(int)
        steps = np.array([[-1], [0], [1]])
        self.crossings = (
            (ys[sideways] + 0 * steps, xs[sideways] + steps),
            (ys[~sideways] + steps, xs[~sideways] + 0 * steps),
        )
        ys, xs = (_GRID * n + 1 for n in np.nonzero(scenery[1::_GRID, 1::_GRID, 3] == 255))
        self.points, self.colours = (ys, xs), scenery[ys, xs, :3].astype(np.int16)
        self.swatches = Swatches.of_scenery(ys, xs, scenery[ys, xs, :3])
        whole = Box(0, 0, *layout.size)
        fields = [spec.box.moved(*layout.anchors[f.seat]) for f, spec in profile.fields.items()]
        self._field_area = Box.around(fields or [whole]).clipped(whole)
        inside = _are_within(self.points, self._field_area)
        self.among_fields = inside if inside.sum() >= _FEWEST_EDGES else np.ones(len(xs), bool)
        near_fields = ys[self.among_fields], xs[self.among_fields]
        self.watched = joined(*self.crossings, near_fields, self.swatches.points)

    def find(self, screen: Pyramid, taken: Sequence[Box], is_tinted: bool) -> list[Placement]:
        width, height = self._layout.size
        whole = Pose(0, 0, screen.box.width / width, screen.box.height / height)
        guesses = self._search.guesses(screen, is_tinted)[:_GUESSES]
        if abs(whole.across / whole.down - 1) < _SAME_SHAPE:
            guesses.insert(0, whole)
        found: list[Placement] = []
        for guess in guesses:
            boxes = [*taken, *(placement.box for placement in found)]
            if any(guess.cover((width, height)).is_mostly_in(box) for box in boxes):
                continue
            pose = self._aligner.align(screen, guess)
            if pose and (placement := self._place(screen, self._snapped(pose, whole))):
                found.append(placement)
        return found

    def obstacle(self, screen: Pyramid) -> Obstacle | None:
        aligner = self._aligner
        for guess in self._search.guesses(screen, is_tinted=True)[:_GUESSES]:
            pose = aligner.align(screen, guess)
            if not pose or aligner.agreement(screen, pose, max(aligner.edges)) < _SURELY_THERE:
                continue
            is_sharp = aligner.agreement(screen, pose, cell=2) >= _SURELY_THERE
            alike = 1 - self.foreign(pose.pick(screen.rgb, self.points)).mean()
            if alike < _COLOURS_AGREE:
                return Obstacle.COLOURS if is_sharp else None
            if not screen.box.contains(pose.cover_part(self._field_area)):
                return Obstacle.CUT_OFF
            return Obstacle.POOR
        return None

    def placement_check(self, placement: Placement, picture: Pixels) -> "FixedCheck":
        return FixedCheck(self, picture)

    def _snapped(self, pose: Pose, whole: Pose) -> Pose:
        """A table is mostly the whole image or at its own size, and then needs no blurring."""
        width, height = self._layout.size
        for likely in (whole, pose.unscaled(width / 2, height / 2)):
            ends = np.subtract(likely.at(width, height)[:2], pose.at(width, height)[:2])
            if np.abs([likely.x - pose.x, likely.y - pose.y, *ends]).max() <= _SNAP * pose.scale:
                return likely
        return pose

    def _place(self, screen: Pyramid, pose: Pose) -> Placement | None:
        area = pose.cover_part(self._field_area)
        if not screen.box.grown(1).contains(area):
            return None
        if (edges := self._aligner.agreement(screen, pose, cell=2)) < _EDGES_AGREE:
            return None
        swatches, samples = (pose.pick(screen.rgb, p) for p in (self.swatches.points, self.points))
        if correction := self.swatches.correction(swatches, screen.rgb[area.slices]):
            samples, edges = correction.restore_pixels(samples), _CORRECTED * edges
        if (colours := 1 - float(self.foreign(samples).mean())) < _COLOURS_AGREE:
            return None
        size, anchors = self._layout.size, self._layout.anchors
        return Placement(self._profile, pose, size, anchors, edges * colours, correction)

    def foreign(self, samples: Pixels) -> np.ndarray:
        """At which of `points` the colour is not the scenery's."""
        return np.asarray(np.abs(samples - self.colours).max(axis=1) > _SAME_COLOUR)


class FixedCheck:
    """Compares edges with the table's own first picture, which is truer than any drawing."""

    def __init__(self, locator: FixedLocator, picture: Pixels) -> None:
        self._locator, self.watched, self.swatches = locator, locator.watched, locator.swatches
        self._first = self._edge_levels(picture)
        self._contrasts = [np.maximum(1, np.ptp(levels, axis=0)) for levels in self._first]

    def is_in_place(self, picture: Pixels) -> bool:
        return self._are_edges_within(picture, _MOVED)

    def is_uncovered(self, picture: Pixels) -> bool:
        return self._hidden_share(picture) < _COVERED

    def is_partly_there(self, picture: Pixels) -> bool:
        return self._hidden_share(picture) < _MOSTLY_GONE

    def is_roughly_there(self, picture: Pixels) -> bool:
        return self.is_uncovered(picture) and self._are_edges_within(picture, _BLURRED)

    def scenery_shares(self, picture: Pixels, box: Box) -> tuple[float, float]:
        (ys, xs), within = self._locator.points, _are_within(self._locator.points, box)
        apart = np.abs(picture[ys[within], xs[within]] - self._locator.colours[within]).max(axis=1)
        own, points = np.count_nonzero(apart <= _SAME_COLOUR / 3), max(1, box.area / _GRID**2)
        return own / points, (len(apart) - own) / points

    def _hidden_share(self, picture: Pixels) -> float:
        locator = self._locator
        return float(locator.foreign(picture[locator.points])[locator.among_fields].mean())

    def _edge_levels(self, picture: Pixels) -> list[np.ndarray]:
        return [picture[points].sum(axis=2, dtype=np.int16) for points in self._locator.crossings]

    def _are_edges_within(self, picture: Pixels, share: float) -> bool:
        seen = zip(self._edge_levels(picture), self._first, self._contrasts, strict=True)
        return all(
            np.median(np.abs(now - first).max(axis=0) / contrast) < share
            for now, first, contrast in seen
        )


def _are_within(points: Points, box: Box) -> np.ndarray:
    ys, xs = points
    return (box.x <= xs) & (xs < box.right) & (box.y <= ys) & (ys < box.bottom)
