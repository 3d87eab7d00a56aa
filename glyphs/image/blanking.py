"""What stands in a table's picture for something that lay over it, and was not sent.

It is a colour, so that kept frames and recordings carry it along with no further record.
"""

from collections.abc import Iterable

from glyphs.image.geometry import Box, Pixels

BLANKED = (131, 2, 131)
"""A purple that no table is likely to hit exactly. It is the same in either order of channels."""

_TWO_PIXELS = bytes(BLANKED * 2)


def blank_out(picture: Pixels, boxes: Iterable[Box]) -> None:
    for box in boxes:
        picture[box.slices][..., :3] = BLANKED


def has_blanked_part(rgb: Pixels) -> bool:
    return _TWO_PIXELS in rgb.tobytes()
