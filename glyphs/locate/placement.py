"""A found table, and what every kind of layout offers for finding and following one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Protocol

from glyphs.image.geometry import Box, Pixels, Point, Points
from glyphs.locate.colours import ColourCorrection, Swatches
from glyphs.locate.pose import Pose
from glyphs.locate.pyramid import Pyramid
from glyphs.profile.spec import Profile


@dataclass(frozen=True)
class Placement:
    """Where one table lies on a screen."""

    profile: Profile
    pose: Pose
    size: tuple[int, int]
    """Of the table's picture, which is drawn at the profile's own scale."""
    anchors: tuple[Point, ...]
    """The centre and then each seat, in the picture."""
    fit: float = field(default=1.0, compare=False)
    """From 0 to 1: how much of what the profile expects is there."""
    correction: ColourCorrection | None = field(default=None, compare=False)
    """What restores its colours, if they are not the profile's."""

    @cached_property
    def box(self) -> Box:
        """On the screen."""
        return self.pose.cover(self.size)

    @property
    def scale(self) -> float:
        return self.pose.scale

    def picture(self, screen: Pixels) -> Pixels:
        """The table as its profile describes it."""
        picture = self.pose.resample(screen, self.size)
        return self.correction.restore_pixels(picture) if self.correction else picture


class Obstacle(StrEnum):
    """Why a table cannot be read. Each completes "There is a table, but ...".."""

    POOR = (
        "the picture is too poor to read: record it losslessly or at a higher quality "
        "(CRF 23 or better)"
    )
    SMALL = "it is too small to read: record it at full size"
    CUT_OFF = "part of it lies outside the picture: all of its seats must be in view"
    COVERED = "something covers part of it: all of its seats must be in view"
    COLOURS = (
        "its colours are not the profile's: run `railbird teach` if this is another theme, and "
        "record without HDR if the video has lost its HDR tags"
    )


class PlacementCheck(Protocol):
    """Checks a placed table's picture cheaply, frame after frame."""

    watched: Points
    """The only pixels that its answers depend on."""
    swatches: Swatches

    def is_in_place(self, picture: Pixels) -> bool:
        """False once the table has moved, changed size or gone."""

    def is_uncovered(self, picture: Pixels) -> bool: ...

    def is_partly_there(self, picture: Pixels) -> bool: ...

    def is_roughly_there(self, picture: Pixels) -> bool:
        """In place and uncovered, if one allows for all that a video codec can do."""

    def scenery_shares(self, picture: Pixels, box: Box) -> tuple[float, float]:
        """How much of a box shows scenery, and how much shows something else in its place."""


class Locator(Protocol):
    def find(self, screen: Pyramid, taken: Sequence[Box], is_tinted: bool) -> list[Placement]:
        """Tables that are wholly in view, other than those in the boxes already taken.

        With `is_tinted` it takes longer, and finds them however much their brightness has changed.
        """

    def obstacle(self, screen: Pyramid) -> Obstacle | None:
        """Why `find` found nothing, if a table seems to be there."""

    def placement_check(self, placement: Placement, picture: Pixels) -> PlacementCheck: ...
