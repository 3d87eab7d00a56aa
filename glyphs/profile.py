"""A profile describes one poker client as data. docs/profiles.md explains each key."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
import numpy as np
from msgspec import Meta
from PIL import Image

from glyphs.errors import ProfileError
from glyphs.fields import FieldSpec, FontSpec, SeatFieldName, SpriteSpec, TableFieldName
from glyphs.geometry import Pixels
from glyphs.layout import Anchor, Layout, layout_fault
from glyphs.section import Section

FORMAT = 1
SHIPPED = Path(__file__).with_name("profiles")
MAX_FIELD_SIDE = 1000
MAX_SHEET_PIXELS = 16_000_000

T = TypeVar("T")


class ProfileSpec(Section, frozen=True):
    format: int
    site: Annotated[str, Meta(min_length=1)]
    layout: Layout
    table_fields: dict[str, dict[TableFieldName, FieldSpec]]
    seat_fields: dict[str, dict[SeatFieldName, FieldSpec]]
    fonts: dict[str, str]
    sprites: dict[str, list[SpriteSpec]]
    amount_pattern: str
    own_seat: int | None = None
    """Where the client always seats its own player, if it does."""
    rules: dict[str, Any] = msgspec.field(default_factory=dict)
    display: dict[str, Any] = msgspec.field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Profile:
    reference: str
    """What `load_profile` finds it by: a shipped profile's name, or a folder."""
    folder: Path
    spec: ProfileSpec

    def fields(self) -> dict[str, tuple[int, FieldSpec]]:
        """Each field's anchor (0 for the centre, else the seat) and spec, by the field's name."""
        layout = self.spec.layout
        fields: dict[str, tuple[int, FieldSpec]] = {}
        for group in layout.centre.fields:
            fields |= {name: (0, spec) for name, spec in self.spec.table_fields[group].items()}
        seats: Sequence[Anchor] = layout.seats
        for seat, anchor in enumerate(seats, start=1):
            for group in anchor.fields:
                named = self.spec.seat_fields[group].items()
                fields |= {f"{seat}.{name}": (seat, spec) for name, spec in named}
        return fields

    def font(self, name: str) -> FontSpec:
        return _read_toml(self._file(self.spec.fonts[name]), FontSpec)

    def image(self, name: str, mode: str) -> Pixels:
        path = self._file(name)
        try:
            with Image.open(path) as image:
                if image.width * image.height > MAX_SHEET_PIXELS:
                    raise ProfileError(f"{path} has more than {MAX_SHEET_PIXELS:,} pixels")
                return np.asarray(image.convert(mode))
        except (OSError, Image.DecompressionBombError) as error:
            raise ProfileError(f"cannot read the image {path}: {error}") from error

    def _file(self, name: str) -> Path:
        path = (self.folder / name).resolve()
        if not path.is_relative_to(self.folder):
            raise ProfileError(f"profile {self.reference} names a file outside its folder: {name}")
        return path


def shipped_profiles() -> list[str]:
    return sorted(path.parent.name for path in SHIPPED.glob("*/profile.toml"))


@cache
def load_profile(reference: str) -> Profile:
    """Load a shipped profile by its name, or any other by its folder."""
    if reference in shipped_profiles():
        folder = (SHIPPED / reference).resolve()
    elif (Path(reference) / "profile.toml").is_file():
        folder = Path(reference).resolve()
        reference = str(folder)
    else:
        raise ProfileError(
            f"unknown profile {reference!r}: name one of {', '.join(shipped_profiles())}, "
            "or a folder that holds a profile.toml"
        )
    profile = Profile(reference, folder, _read_toml(folder / "profile.toml", ProfileSpec))
    if fault := _first_fault(profile.spec):
        raise ProfileError(f"{folder / 'profile.toml'}: {fault}")
    return profile


def _read_toml(path: Path, kind: type[T]) -> T:
    try:
        data = path.read_bytes()
        utf16 = data[:2] in (b"\xff\xfe", b"\xfe\xff")  # Notepad's "Unicode"
        text = data.decode("utf-16" if utf16 else "utf-8-sig")
        table = tomllib.loads(re.sub("\r\n?", "\n", text))
        if isinstance(table.get("format"), int) and table["format"] != FORMAT:
            raise ProfileError(
                f"{path} is in format {table['format']!r}; this Railbird reads format {FORMAT}"
            )
        return msgspec.convert(table, kind)
    except (OSError, UnicodeError, tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise ProfileError(f"{path}: {error}") from error


def _first_fault(spec: ProfileSpec) -> str | None:
    """What types cannot check: that the parts refer to each other properly."""
    layout = spec.layout
    if fault := layout_fault(layout):
        return fault
    anchors: list[tuple[str, Anchor, dict[str, Any]]]
    anchors = [("layout.centre", layout.centre, spec.table_fields)]
    seats: Sequence[Anchor] = layout.seats
    anchors += [(f"layout.seats[{i}]", seat, spec.seat_fields) for i, seat in enumerate(seats)]
    for key, anchor, groups in anchors:
        for group in anchor.fields:
            if group not in groups:
                return f"`{key}.fields` names the unknown group {group!r}"
            for name, field in groups[group].items():
                if not all(4 <= side <= MAX_FIELD_SIDE for side in field.box[2:]):
                    return f"field `{group}.{name}` must be 4 to {MAX_FIELD_SIDE} pixels each way"
                if field.sheet not in (spec.fonts if field.is_written else spec.sprites):
                    return f"field `{group}.{name}` names the unknown sheet {field.sheet!r}"
    return None
