"""Finds the tables of any profiles on a screen. docs/internals/capture.md says how."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image

from glyphs.image.geometry import Box, Pixels
from glyphs.locate.coarse_search import SMALLEST
from glyphs.locate.fixed import FixedLocator
from glyphs.locate.placement import Locator, Obstacle, Placement
from glyphs.locate.pose import Pose
from glyphs.locate.pyramid import Pyramid
from glyphs.locate.ranking import best_first
from glyphs.locate.spread import SpreadLocator
from glyphs.profile.layout import FixedLayout, SpreadLayout
from glyphs.profile.spec import Profile

_SMALLEST_SCREEN = 64  # pixels each way
_LARGEST_TO_ENLARGE = 2000


class FoundTable(NamedTuple):
    placement: Placement
    picture: Pixels
    """The table at its profile's own scale, which `placement.anchors` refer to."""


def find_tables(rgb: Pixels, profiles: Iterable[Profile]) -> list[FoundTable]:
    """The tables in a still image, the best fit first."""
    placements = search(Image.fromarray(np.ascontiguousarray(rgb)), profiles)
    return [FoundTable(placement, placement.picture(rgb)) for placement in placements]


def whole_table(rgb: Pixels, profile: Profile) -> FoundTable | None:
    """Take the image for a table, whatever it shows. None unless the layout is fixed."""
    layout = profile.spec.layout
    if not isinstance(layout, FixedLayout):
        return None
    pose = Pose(0, 0, rgb.shape[1] / layout.size[0], rgb.shape[0] / layout.size[1])
    placement = Placement(profile, pose, layout.size, layout.anchors, fit=0)
    return FoundTable(placement, placement.picture(rgb))


def search(
    screen: Image.Image,
    profiles: Iterable[Profile],
    taken: Sequence[Box] = (),
    may_be_tinted: bool = True,
) -> list[Placement]:
    """Tables outside the boxes already taken, each with the best profile that claims it."""
    if min(screen.size) < _SMALLEST_SCREEN:
        return []
    pyramid = Pyramid(screen)
    locators = [locator(profile) for profile in profiles if not profile.floats]
    claims = [claim for each in locators for claim in each.find(pyramid, taken, is_tinted=False)]
    if may_be_tinted and all(claim.correction for claim in claims):
        claims += [
            claim for each in locators for claim in each.find(pyramid, taken, is_tinted=True)
        ]
    found: list[Placement] = []
    for claim in best_first(claims):
        # A guess that lay outside a taken box may have been aligned into it.
        boxes = (*taken, *(placement.box for placement in found))
        if not any(claim.box.is_mostly_in(box) or box.is_mostly_in(claim.box) for box in boxes):
            pose = claim.pose.with_texture(pyramid.level(1), claim.size)
            found.append(replace(claim, pose=pose))
    return found


def find_obstacle(
    screen: Image.Image, profiles: Sequence[Profile]
) -> tuple[Profile, Obstacle] | None:
    """Why a screen gave no table to read, if it seems to show one."""
    if min(screen.size) < _SMALLEST_SCREEN:
        return None
    pyramid = Pyramid(screen)
    for placement in search(screen, profiles):
        picture = placement.picture(pyramid.rgb)
        check = locator(placement.profile).placement_check(placement, picture)
        if not check.is_uncovered(picture):
            is_poor = check.is_roughly_there(picture)
            return placement.profile, Obstacle.POOR if is_poor else Obstacle.COVERED
        return None
    if max(screen.size) <= _LARGEST_TO_ENLARGE:
        found = search(screen.resize((2 * screen.width, 2 * screen.height)), profiles)
        if small := [each.profile for each in found if each.scale < 2 * SMALLEST]:
            return small[0], Obstacle.SMALL
    obstacles = (
        (profile, locator(profile).obstacle(pyramid)) for profile in profiles if not profile.floats
    )
    return next(((profile, found) for profile, found in obstacles if found), None)


@lru_cache(maxsize=32)
def locator(profile: Profile) -> Locator:
    """Raises ProfileError for scenery or landmarks that no table could be found by."""
    layout = profile.spec.layout
    if isinstance(layout, FixedLayout):
        return FixedLocator(profile, layout)
    assert isinstance(layout, SpreadLayout), "a floating table is found by its seats"
    return SpreadLocator(profile, layout)
