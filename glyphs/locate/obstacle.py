"""Why a table that is in a picture cannot be read."""

from enum import StrEnum


class Obstacle(StrEnum):
    """Each completes the sentence "There is a table, but ..."."""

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
