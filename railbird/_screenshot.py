"""Reading a table from a still image."""

import os
import warnings
from collections.abc import Sequence
from math import isclose
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from glyphs.errors import RailbirdError
from glyphs.image.geometry import Pixels
from glyphs.locate.tables import find_tables, whole_table
from glyphs.ocr.recogniser import is_installed
from glyphs.profile.layout import FixedLayout
from glyphs.profile.spec import Profile
from glyphs.reader import needs_recogniser
from pipeline.client import choose_profiles, no_table_error
from pipeline.reading.snapshot import Snapshot, take_snapshot
from pipeline.tiles import MAX_SIDE

_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "PPM")
_PLAYERS_TO_TELL_BY = 3


def read_screenshot(path: str | os.PathLike[str], profile: str | None = None) -> Snapshot:
    """What the table in an image shows; of several, the one that fits its profile best.

    An image that is nothing but the table is read whatever its theme.
    """
    return read_with(Path(path), choose_profiles(profile), is_named=profile is not None)


def read_with(path: Path, profiles: Sequence[Profile], is_named: bool) -> Snapshot:
    rgb = _load(path)
    file = os.fsencode(path).decode(errors="replace")
    if tables := find_tables(rgb, profiles):
        return take_snapshot(file, tables[0])
    # The scenery may be in another theme, or covered; then only what is read can tell.
    tried = profiles if is_named else [p for p in profiles if _could_be_all_of(rgb, p)]
    guesses = [take_snapshot(file, whole) for p in tried if (whole := whole_table(rgb, p))]
    best = max(guesses, key=_players, default=None)
    if best is None or _players(best) < (2 if is_named else _PLAYERS_TO_TELL_BY):
        raise no_table_error(path, profiles, [Image.fromarray(rgb)])
    return best


def _could_be_all_of(rgb: Pixels, profile: Profile) -> bool:
    layout = profile.spec.layout
    if not isinstance(layout, FixedLayout) or (needs_recogniser(profile) and not is_installed()):
        return False
    width, height = layout.size
    return isclose(rgb.shape[1] / rgb.shape[0], width / height, rel_tol=0.005)


def _players(snapshot: Snapshot) -> int:
    return sum(bool(seat.name and seat.stack) for seat in snapshot.seats)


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
