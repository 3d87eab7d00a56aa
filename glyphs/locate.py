"""Finds tables on a screen, at any position and window size.

The landmark gives a table's centre. The layout says where the seats would be at each window size,
so the size is the one that puts a darker panel under every seat. Each panel is then fitted to the
pixel, since toolkits round as they please.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from glyphs.geometry import Box, Pixels, Point, bounds
from glyphs.landmark import Landmark
from glyphs.layout import SpreadLayout
from glyphs.profile import Profile

Ints = NDArray[np.int64]

_BAND = 3  # pixels compared on each side of a panel's edge
_CORNER = 6  # pixels left out at each end of an edge
_CONTRAST = 3.0  # how much darker a panel must be, in grey levels
_SLACK = 3  # pixels that a panel may lie from where the layout puts it
_HEIGHTS_TRIED = 6
_FELT_GRID = 8
_RIM = 3  # pixels inside a panel's edge
_MOSTLY_GONE = 0.8
_HALO = 8  # pixels around a panel that may glow
_FOREIGN_SAMPLES = 12  # a mouse pointer covers fewer grid points than this


@dataclass(frozen=True)
class Placement:
    """Where one table lies on a screen."""

    profile: Profile
    box: Box
    """The seats and the centre, and nothing else of the window."""
    anchors: tuple[Point, ...]
    """The centre and then each seat, relative to the box."""


class Locator:
    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self._layout = layout = _spread_layout(profile)
        self.landmark = Landmark(profile.image(layout.landmark, "RGB"))
        self._channel = int(np.argmax(layout.felt[1]))
        centre = layout.centre
        # Each seat's distance from the centre, at every width and at every height.
        self._dx = _spread(layout.widths, [np.subtract(s.x, centre.x) for s in layout.seats])
        self._dy = _spread(layout.heights, [np.subtract(s.y, centre.y) for s in layout.seats])

    def place(self, screen: Pixels, centre: Point) -> Placement | None:
        """Fit the layout round a landmark. None unless every seat is in view."""
        width, height = self._layout.panel
        reach = Box(
            centre[0] + int(self._dx.min()),
            centre[1] + int(self._dy.min()),
            int(np.ptp(self._dx)) + width,
            int(np.ptp(self._dy)) + height,
        ).grown(_SLACK + _BAND)
        left, top = max(0, reach.x), max(0, reach.y)
        edges = _PanelEdges(self._felt_plane(screen[reach.slices]), width, height)
        xs, ys = self._dx + centre[0] - left, self._dy + centre[1] - top

        # Seats that keep their distance sideways tell the height, whatever the width is.
        sway = np.ptp(xs, axis=0)
        steady = sway <= sway.min() + _SLACK
        by_height = edges.agreement(xs[len(xs) // 2, steady], ys[:, steady])
        for row in np.argsort(-by_height, kind="stable")[:_HEIGHTS_TRIED]:
            column = edges.agreement(xs, ys[row]).argmax()
            if seats := edges.fit(xs[column], ys[row]):
                return self._placement(screen, centre, [(x + left, y + top) for x, y in seats])
        return None

    def _placement(self, screen: Pixels, centre: Point, seats: list[Point]) -> Placement | None:
        box = Box.around(_zones(self.profile, (centre, *seats))).grown(_BAND)
        anchors = tuple((x - box.x, y - box.y) for x, y in (centre, *seats))
        return Placement(self.profile, box, anchors) if bounds(screen).contains(box) else None

    def _felt_plane(self, pixels: Pixels) -> Pixels:
        low, high = (colour[self._channel] for colour in self._layout.felt)
        return np.clip(pixels[..., self._channel], low, high)


class Lookout:
    """Checks cheaply, frame after frame, that a placed table is still there and uncovered."""

    def __init__(self, placement: Placement) -> None:
        self.placement = placement
        layout = _spread_layout(placement.profile)
        self._landmark = locator(placement.profile).landmark
        self._low, self._high = np.array(layout.felt, np.uint8)
        self._channel = int(self._high.argmax())

        bare = np.zeros((placement.box.height, placement.box.width), bool)
        bare[::_FELT_GRID, ::_FELT_GRID] = True
        centre, *panels = placement.anchors
        for area in layout.centre_areas:
            bare[area.moved(*centre).slices] = False
        for panel in (Box(*seat, *layout.panel) for seat in panels):
            bare[panel.grown(_HALO).slices] = False
            # Its rim is felt too, and shows a window that lies across it.
            rim = bare[panel.grown(-_RIM).slices]
            rim[:: len(rim) - 1, ::_FELT_GRID] = rim[::_FELT_GRID, :: rim.shape[1] - 1] = True
        self._felt = np.nonzero(bare)

        # For each seat and edge: points just outside the panel, and their neighbours inside.
        width, height = layout.panel
        along = np.linspace(_CORNER, np.array([width, height]) - _CORNER, 64).astype(int)
        across, down, one = along[:, 0], along[:, 1], np.ones(len(along), int)
        xs = [[-one, width * one, across, across], [0 * one, (width - 1) * one, across, across]]
        ys = [[down, down, -one, height * one], [down, down, 0 * one, (height - 1) * one]]
        seats = np.array(placement.anchors[1:])[:, :, None, None, None]
        self._edges = (seats[:, 1] + np.array(ys), seats[:, 0] + np.array(xs), self._channel)

    def is_in_place(self, screen: Pixels) -> bool:
        if not bounds(screen).contains(self.placement.box):
            return False
        picture = screen[self.placement.box.slices]
        if not self._landmark.is_at(picture, self.placement.anchors[0]):
            return False
        levels = picture[self._edges].mean(axis=3)
        return bool((levels[:, 0] - levels[:, 1]).min() >= _CONTRAST)

    def is_uncovered(self, screen: Pixels) -> bool:
        return int(self._foreign(screen).sum()) < _FOREIGN_SAMPLES

    def is_partly_there(self, screen: Pixels) -> bool:
        """Whether a good part of the felt still shows where it was."""
        inside = bounds(screen).contains(self.placement.box)
        return inside and float(self._foreign(screen).mean()) < _MOSTLY_GONE

    def _foreign(self, screen: Pixels) -> np.ndarray:
        samples = screen[self.placement.box.slices][self._felt]
        return np.asarray(((samples < self._low) | (samples > self._high)).any(axis=1))


@cache
def locator(profile: Profile) -> Locator:
    return Locator(profile)


class _PanelEdges:
    """Scores any number of panel positions at once, from a summed-area table."""

    def __init__(self, plane: Pixels, width: int, height: int) -> None:
        self._sums = np.zeros((plane.shape[0] + 1, plane.shape[1] + 1), np.int32)
        plane.cumsum(axis=0, dtype=np.int32).cumsum(axis=1, out=self._sums[1:, 1:])
        self._width, self._height = width, height

    def agreement(self, xs: Ints, ys: Ints) -> NDArray[np.float64]:
        """For each row of seats, how many look like panels; one bright edge cannot sway it."""
        weakest = self._contrasts(xs, ys).min(axis=0)
        return np.asarray(np.clip(weakest, 0, 3 * _CONTRAST).sum(axis=1))

    def fit(self, xs: Ints, ys: Ints) -> list[Point] | None:
        shifts = np.mgrid[-_SLACK : _SLACK + 1, -_SLACK : _SLACK + 1].reshape(2, -1, 1)
        xs, ys = xs + shifts[0], ys + shifts[1]
        contrasts = self._contrasts(xs, ys)
        best = contrasts.sum(axis=0).argmax(axis=0), np.arange(xs.shape[1])
        if contrasts.min(axis=0)[best].min() < _CONTRAST:
            return None
        return list(zip(xs[best].tolist(), ys[best].tolist(), strict=True))

    def _contrasts(self, xs: Ints, ys: Ints) -> NDArray[np.float64]:
        """Outside less inside, at each of the four edges; 0 where the panel leaves the picture."""
        width, height = self._width, self._height
        rows, columns = self._sums.shape
        inside = (xs >= _BAND) & (xs + width + _BAND < columns)
        inside = inside & (ys >= _BAND) & (ys + height + _BAND < rows)

        def mean(x: int, y: int, across: int, down: int) -> NDArray[np.float64]:
            x0, x1 = (np.clip(xs + x + step, 0, columns - 1) for step in (0, across))
            y0, y1 = (np.clip(ys + y + step, 0, rows - 1) for step in (0, down))
            sums = self._sums
            total = sums[y1, x1] - sums[y1, x0] - sums[y0, x1] + sums[y0, x0]
            return np.asarray(total / (across * down))

        def column(x: int) -> NDArray[np.float64]:
            return mean(x, _CORNER, _BAND, height - 2 * _CORNER)

        def row(y: int) -> NDArray[np.float64]:
            return mean(_CORNER, y, width - 2 * _CORNER, _BAND)

        sides = (
            column(-_BAND) - column(0),
            column(width) - column(width - _BAND),
            row(-_BAND) - row(0),
            row(height) - row(height - _BAND),
        )
        return np.where(inside, sides, 0.0)


def _spread(sizes: list[int], offsets: list[Ints]) -> Ints:
    """One row for each size from the least to the greatest, one column for each seat."""
    every = np.arange(sizes[0], sizes[-1] + 1)
    return np.rint([np.interp(every, sizes, seat) for seat in offsets]).T.astype(np.int64)


def _spread_layout(profile: Profile) -> SpreadLayout:
    assert isinstance(profile.spec.layout, SpreadLayout)
    return profile.spec.layout


def _zones(profile: Profile, anchors: tuple[Point, ...]) -> list[Box]:
    layout = _spread_layout(profile)
    centre, *seats = anchors
    areas = [area.moved(*centre) for area in layout.centre_areas]
    return [*areas, *(Box(*seat, *layout.panel) for seat in seats)]
