"""Reading a table from a still image."""

import os
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from glyphs.errors import RailbirdError
from glyphs.geometry import Pixels
from glyphs.locate import find_tables, whole_table
from glyphs.profile import Profile
from pipeline.client import choose_profiles, no_table_error
from pipeline.snapshot import Snapshot, take_snapshot
from pipeline.streams.tiles import MAX_SIDE

_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "PPM")


def read_screenshot(path: str | os.PathLike[str], profile: str | None = None) -> Snapshot:
    """What the table in an image shows; of several, the one that fits its profile best.

    With a `profile`, an image that is nothing but the table is read whatever its theme.
    """
    return read_with(Path(path), choose_profiles(profile), is_named=profile is not None)


def read_with(path: Path, profiles: Sequence[Profile], is_named: bool) -> Snapshot:
    rgb = _load(path)
    file = os.fsencode(path).decode(errors="replace")
    if sightings := find_tables(rgb, profiles):
        return take_snapshot(file, sightings[0])
    if is_named and (whole := whole_table(rgb, profiles[0])):
        snapshot = take_snapshot(file, whole)
        if sum(bool(seat.name and seat.stack) for seat in snapshot.seats) >= 2:
            return snapshot
    raise no_table_error(path, profiles)


def _load(path: Path) -> Pixels:
    too_large = RailbirdError(f"{path} is more than {MAX_SIDE} pixels wide or high")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as image:
            if max(image.size) > MAX_SIDE:
                raise too_large
            return np.asarray(ImageOps.exif_transpose(image).convert("RGB"))
    except Image.DecompressionBombError as error:
        raise too_large from error
    except UnidentifiedImageError as error:
        raise RailbirdError(f"{path} is no image; `railbird replay` reads videos") from error
    except (OSError, SyntaxError, ValueError) as error:  # Pillow raises each for a damaged file
        cause = getattr(error, "strerror", None) or error
        raise RailbirdError(f"cannot read {path}: {cause}") from error
