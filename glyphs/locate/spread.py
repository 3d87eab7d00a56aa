"""Finds tables whose seats spread with the window, at any position, window size and scale.

The landmarks give a table's centre and scale. The layout says where the seats would be at each
window size, so the size is the one that puts a darker panel under every seat. Each panel is then
fitted to the pixel, since toolkits round as they please.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from glyphs.image.geometry import Box, Floats, Pixels, Point, bounds, brightness
from glyphs.image.opencv import cv2
from glyphs.locate.coarse_search import CoarseSearch
from glyphs.locate.colours import Swatches
from glyphs.locate.edge_alignment import EdgeAligner
from glyphs.locate.panels import BAND, SLACK, Ints, PanelEdges, PanelSearch
from glyphs.locate.placement import Obstacle, Placement
from glyphs.locate.pose import Pose
from glyphs.locate.pyramid import Pyramid
from glyphs.locate.spread_check import SpreadCheck
from glyphs.profile.layout import SpreadLayout
from glyphs.profile.spec import Profile

_GUESSES = 60
_ON_FELT = 0.3  # of a landmark's pixels
_DIMMED, _TINTED = 0.4, 40  # how much darker felt may be, and by how many levels lighter
_WHITE = 230
_LANDMARK_AGREES = 0.75
_ROUGHLY_AGREE, _SHARP = 0.85, 0.94  # of the landmarks' coarsest edges, and of their finest
_HEIGHTS_TRIED = 6
_UNSCALED = 0.001  # how near to 1 a measured scale must be for 1 to be tried first


class SpreadLocator:
    def __init__(self, profile: Profile, layout: SpreadLayout) -> None:
        self._profile, self._layout = profile, layout
        marks = [(mark.at, profile.image(mark.image, "RGBA")) for mark in layout.landmarks]
        boxes = [bounds(image).moved(*at) for at, image in marks]
        self._first, self._landmark, self._all = boxes[0], marks[0][1], Box.around(boxes)
        together = np.zeros((self._all.height, self._all.width, 4), np.uint8)
        for box, (_, image) in zip(boxes, marks, strict=True):
            together[box.moved(-self._all.x, -self._all.y).slices] = image
        self._search = CoarseSearch(self._landmark)
        self._first_aligner = EdgeAligner(self._landmark, self._search.cell)
        self._all_aligner = EdgeAligner(together, self._search.cell)
        self._swatches = _bare_felt(together, _has_white_writing(profile)).moved(*self._all[:2])
        centre = layout.centre
        # Each seat's distance from the centre, at every width and at every height.
        self._dx = _spread(layout.widths, [np.subtract(s.x, centre.x) for s in layout.seats])
        self._dy = _spread(layout.heights, [np.subtract(s.y, centre.y) for s in layout.seats])
        left, top, (width, height) = int(self._dx.min()), int(self._dy.min()), layout.panel
        self._extent = Box(left, top, int(np.ptp(self._dx)) + width, int(np.ptp(self._dy)) + height)
        # What every table holds, however small its window.
        self._core = Box.around(
            Box(x, y, width, height)
            for x, y in zip(*(d[0].tolist() for d in (self._dx, self._dy)), strict=True)
        )

    def find(self, screen: Pyramid, taken: Sequence[Box], is_tinted: bool) -> list[Placement]:
        found: list[Placement] = []
        for guess in self._guesses(screen, is_tinted):
            box = guess.cover(self._first[2:])
            if any(box.is_mostly_in(other) for other in (*taken, *(p.box for p in found))):
                continue
            if not (centre := self._centre(screen, guess)):
                continue
            core = centre.cover_part(self._core)
            samples = centre.pick(screen.rgb, self._swatches.points)
            correction = self._swatches.correction(samples, screen.rgb[core.slices])
            restored = screen.restored(correction)
            table = self._table(restored, centre)
            if not table and correction and (centre := self._centre(restored, guess)):
                table = self._table(restored, centre)
            if table:
                found.append(replace(table, correction=correction))
        return found

    def obstacle(self, screen: Pyramid) -> Obstacle | None:
        aligner = self._all_aligner
        for guess in self._guesses(screen, is_tinted=True):
            pose = self._align_all(screen, self._first_aligner.align(screen, guess) or guess)
            if not pose or aligner.agreement(screen, pose, max(aligner.edges)) < _ROUGHLY_AGREE:
                continue
            if not screen.box.contains(pose.at(-self._all.x, -self._all.y).cover_part(self._core)):
                return Obstacle.CUT_OFF
            return Obstacle.COVERED if aligner.agreement(screen, pose) >= _SHARP else Obstacle.POOR
        return None

    def placement_check(self, placement: Placement, picture: Pixels) -> SpreadCheck:
        return SpreadCheck(self._layout, placement, self._landmark, self._swatches)

    def _guesses(self, screen: Pyramid, is_tinted: bool) -> Iterator[Pose]:
        """Poses of the first landmark, on what may be felt."""
        low, high = np.array(self._layout.felt)
        for guess in self._search.guesses(screen, is_tinted)[:_GUESSES]:
            rgb = np.asarray(screen.image.crop(guess.cover(self._first[2:]).corners))
            if ((_DIMMED * low <= rgb) & (rgb <= high + _TINTED)).all(-1).mean() >= _ON_FELT:
                yield guess

    def _align_all(self, screen: Pyramid, first: Pose) -> Pose | None:
        """From the pose of the first landmark to that of them all."""
        guess = first.at(*np.subtract(self._all[:2], self._first[:2]))
        return self._all_aligner.align(screen, guess)

    def _centre(self, screen: Pyramid, guess: Pose) -> Pose | None:
        """The pose of the centre anchor. The farther the landmarks, the finer its scale."""
        pose = self._first_aligner.align(screen, guess)
        if not pose or self._first_aligner.agreement(screen, pose) < _LANDMARK_AGREES:
            return None
        pose = self._align_all(screen, pose)
        return pose and pose.at(-self._all.x, -self._all.y)

    def _table(self, screen: Pyramid, centre: Pose) -> Placement | None:
        if abs(centre.scale - 1) < _UNSCALED:
            exact = self._place(screen.rgb, centre.unscaled(*self._first[:2]))
            if exact and self._is_in_place(screen.rgb, exact):
                return exact
        rough = self._place(screen.rgb, centre)
        if not rough:
            return None
        # A video is often stretched a little to an even size. The panels' height tells how much.
        squeeze = float(np.median(self._insets(screen.rgb, rough).sum(axis=1)))
        middle = self._first.y + self._first.height / 2
        down = centre.down * (1 - squeeze / self._layout.panel[1])
        centre = centre.at(0, middle)._replace(down=down).at(0, -middle)
        placement = self._fitted_to_panels(screen.rgb, self._place(screen.rgb, centre) or rough)
        return placement if self._is_in_place(screen.rgb, placement) else None

    def _is_in_place(self, screen: Pixels, placement: Placement) -> bool:
        picture = placement.picture(screen)
        in_view = bounds(screen).contains(placement.box)
        return in_view and self.placement_check(placement, picture).is_in_place(picture)

    def _place(self, screen: Pixels, centre: Pose) -> Placement | None:
        width, height = self._layout.panel
        extent = self._extent.grown(SLACK + BAND).clipped(centre.within(bounds(screen)))
        if min(extent[2:]) < 1:
            return None
        shown = brightness(centre.at(extent.x, extent.y).resample(screen, extent[2:]))
        low, high = brightness(np.array(self._layout.felt, np.uint8))
        panels = PanelSearch(np.rint(shown.clip(low, high)).astype(np.uint8), width, height)
        xs, ys = self._dx - extent.x, self._dy - extent.y

        # Seats that keep their distance sideways tell the height, whatever the width is.
        sway = np.ptp(xs, axis=0)
        steady = sway <= sway.min() + SLACK
        by_height = panels.agreement(xs[len(xs) // 2, steady], ys[:, steady])
        for row in np.argsort(-by_height, kind="stable")[:_HEIGHTS_TRIED]:
            column = panels.agreement(xs, ys[row]).argmax()
            if seats := panels.fit(xs[column], ys[row]):
                return self._placement(centre, [(x + extent.x, y + extent.y) for x, y in seats])
        return None

    def _placement(self, centre: Pose, seats: list[Point]) -> Placement:
        """The picture holds the seats and the centre, and nothing else of the window."""
        panels = [Box(*seat, *self._layout.panel) for seat in seats]
        box = Box.around([*self._layout.centre_areas, self._all, *panels]).grown(BAND)
        anchors = tuple((x - box.x, y - box.y) for x, y in ((0, 0), *seats))
        return Placement(self._profile, centre.at(box.x, box.y), box[2:], anchors)

    def _fitted_to_panels(self, screen: Pixels, placement: Placement) -> Placement:
        """Shift and stretch it so that the panels' tops and bottoms fall between pixels."""
        edges = np.add.outer([y for _, y in placement.anchors[1:]], (0, self._layout.panel[1]))
        errors = self._insets(screen, placement) * (1, -1)
        stretch, shift = np.polyfit(edges.ravel(), errors.ravel(), 1).tolist()
        pose = placement.pose.at(0, shift)
        return replace(placement, pose=pose._replace(down=pose.down * (1 + stretch)))

    def _insets(self, screen: Pixels, placement: Placement) -> Floats:
        """For each panel, how far inside their places its top and bottom are."""
        edges = PanelEdges(placement.anchors[1:], self._layout.panel)
        return edges.insets(placement.picture(screen))[:, 2:]


def _has_white_writing(profile: Profile) -> bool:
    return any(spec.ink and min(spec.ink) >= _WHITE for spec in profile.fields.values())


def _bare_felt(landmarks: Pixels, has_white: bool) -> Swatches:
    """The landmarks' background. Their writing is too thin to keep its colour in a video."""
    ys, xs = np.nonzero(landmarks[..., 3] == 255)
    colours = landmarks[ys, xs, :3]
    unlike = np.abs(landmarks[..., :3] - np.median(colours, axis=0)).max(axis=2)
    nearby = cv2.blur(unlike.astype(np.uint8), (5, 5), borderType=cv2.BORDER_REPLICATE)
    plainest = np.argsort(nearby[ys, xs], kind="stable")[None, : max(4, len(ys) // 8)]
    return Swatches(ys[plainest], xs[plainest], colours[plainest], has_white)


def _spread(sizes: list[int], offsets: list[Ints]) -> Ints:
    """One row for each size from the least to the greatest, one column for each seat."""
    every = np.arange(sizes[0], sizes[-1] + 1)
    return np.rint([np.interp(every, sizes, seat) for seat in offsets]).T.astype(np.int64)
