"""Finds the tables of any profiles on a screen. docs/reading.md says how."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image

from glyphs.image.geometry import Box, Pixels
from glyphs.locate.fixed import FixedLocator
from glyphs.locate.placement import Locator, Placement
from glyphs.locate.pose import Pose
from glyphs.locate.pyramid import Pyramid
from glyphs.locate.ranking import best_first
from glyphs.locate.spread import SpreadLocator
from glyphs.profile.layout import FixedLayout
from glyphs.profile.spec import Profile

_SMALLEST_SCREEN = 64  # pixels each way


class Sighting(NamedTuple):
    placement: Placement
    picture: Pixels
    """The table at its profile's own scale, which `placement.anchors` refer to."""


def find_tables(rgb: Pixels, profiles: Iterable[Profile]) -> list[Sighting]:
    """The tables in a still image, the best fit first."""
    placements = search(Image.fromarray(np.ascontiguousarray(rgb)), profiles)
    return [Sighting(placement, placement.picture(rgb)) for placement in placements]


def whole_table(rgb: Pixels, profile: Profile) -> Sighting | None:
    """Take the image for a table, whatever it shows. None unless the layout is fixed."""
    layout = profile.spec.layout
    if not isinstance(layout, FixedLayout):
        return None
    pose = Pose(0, 0, rgb.shape[1] / layout.size[0], rgb.shape[0] / layout.size[1])
    placement = Placement(profile, pose, layout.size, layout.anchors, fit=0)
    return Sighting(placement, placement.picture(rgb))


def search(
    screen: Image.Image, profiles: Iterable[Profile], taken: Sequence[Box] = ()
) -> list[Placement]:
    """Tables outside the boxes already taken, each with the best profile that claims it."""
    if min(screen.size) < _SMALLEST_SCREEN:
        return []
    pyramid = Pyramid(screen)
    claims = [claim for profile in profiles for claim in locator(profile).find(pyramid, taken)]
    found: list[Placement] = []
    for claim in best_first(claims):
        # A guess that lay outside a taken box may have been aligned into it.
        boxes = (*taken, *(placement.box for placement in found))
        if not any(claim.box.is_mostly_in(box) or box.is_mostly_in(claim.box) for box in boxes):
            pose = claim.pose.with_texture(pyramid.level(1), claim.size)
            found.append(replace(claim, pose=pose))
    return found


@lru_cache(maxsize=32)
def locator(profile: Profile) -> Locator:
    """Raises ProfileError for scenery or landmarks that no table could be found by."""
    layout = profile.spec.layout
    if isinstance(layout, FixedLayout):
        return FixedLocator(profile, layout)
    return SpreadLocator(profile, layout)
