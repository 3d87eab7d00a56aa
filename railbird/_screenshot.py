"""Reading a table from a still image."""

import os
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from glyphs.discover.tables import find_areas
from glyphs.errors import RailbirdError
from glyphs.image.geometry import Pixels
from glyphs.locate.tables import find_tables, whole_table
from glyphs.profile.spec import Profile
from pipeline.client import choose_profiles, no_table_error
from pipeline.inference.still import read_still
from pipeline.reading.snapshot import Snapshot, take_snapshot
from pipeline.tiles import MAX_SIDE

_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "PPM")


def read_screenshot(path: str | os.PathLike[str], profile: str | None = None) -> Snapshot:
    """What the table in an image shows; of several, the one that fits its profile best.

    A table that fits no profile is read by the general reader.
    """
    return read_with(Path(path), choose_profiles(profile), is_named=profile is not None)[0]


def read_with(path: Path, profiles: Sequence[Profile], is_named: bool) -> list[Snapshot]:
    """The table that fits a profile best or, if none does, every table that is found."""
    rgb = _load(path)
    file = os.fsencode(path).decode(errors="replace")
    if tables := find_tables(rgb, profiles):
        return [take_snapshot(file, tables[0])]
    if not is_named or profiles[0].floats:
        stills = (read_still(file, rgb, area) for area in find_areas(rgb))
        found = [snapshot for snapshot in stills if snapshot]
    else:  # the scenery may be in another theme, or covered; then only what is read can tell
        whole = whole_table(rgb, profiles[0])
        found = [s for s in ([take_snapshot(file, whole)] if whole else []) if _players(s) > 1]
    if not found:
        raise no_table_error(path, profiles, [Image.fromarray(rgb)])
    return found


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
