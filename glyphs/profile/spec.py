"""A profile describes one poker client as data. docs/reference/profile.md explains each key."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
import numpy as np
from msgspec import Meta
from PIL import Image

from glyphs.encoding import decode
from glyphs.errors import ProfileError
from glyphs.image.geometry import Box, Pixels, Point
from glyphs.profile.archive import MAIN, Files, digest, read_files
from glyphs.profile.fields import (
    FieldSpec,
    FontSpec,
    SeatFieldName,
    SpriteSpec,
    TableFieldName,
    field_fault,
)
from glyphs.profile.layout import Anchor, FixedAnchor, FloatingLayout, Layout, layout_fault
from glyphs.profile.registry import SHIPPED, name_of, own_profiles, plain_name, shipped_profiles
from glyphs.profile.section import Section
from glyphs.toml import parse_toml
from glyphs.values.field import Field, parse_field
from glyphs.values.field_values import Words

FORMAT = 2
"""Format 1 has no floating layout, and is otherwise the same."""
MAX_SHEET_PIXELS = 16_000_000
MAX_TOML_BYTES = 1_000_000

T = TypeVar("T")


class ProfileSpec(Section, frozen=True):
    format: int
    site: Annotated[str, Meta(min_length=1)]
    layout: Layout
    table_fields: dict[str, dict[TableFieldName, FieldSpec]]
    seat_fields: dict[str, dict[SeatFieldName, FieldSpec]]
    fonts: dict[str, str] = msgspec.field(default_factory=dict)
    sprites: dict[str, list[SpriteSpec]] = msgspec.field(default_factory=dict)
    other_fonts: bool = False
    """Whether the client may be set to other fonts than those of the sheets."""
    signs: tuple[str, ...] = ()
    """If there are any, every amount is written with one of them."""
    words: Words = msgspec.field(default_factory=dict)
    own_seat: int | None = None
    """Where the client always seats its own player, if it does."""
    rules: dict[str, Any] = msgspec.field(default_factory=dict)
    display: dict[str, Any] = msgspec.field(default_factory=dict)


@dataclass(frozen=True)
class Profile:
    """Two with the same name and reference are equal, since a reference stands for the content."""

    name: str
    reference: str
    """Names it in messages between processes: `NAME@DIGEST`, or a shipped profile's name."""
    where: str = field(compare=False)
    """Where it came from, for people."""
    files: Files = field(compare=False)
    spec: ProfileSpec = field(compare=False)

    @cached_property
    def fields(self) -> dict[Field, FieldSpec]:
        """Their boxes are measured from an anchor: the seat's, or for seat 0 the centre."""
        anchors: Sequence[Anchor] = (self.spec.layout.centre, *self.spec.layout.seats)
        fields: dict[Field, FieldSpec] = {}
        for seat, anchor in enumerate(anchors):
            groups = self.spec.seat_fields if seat else self.spec.table_fields
            for group in anchor.fields:
                fields |= {parse_field(f)._replace(seat=seat): s for f, s in groups[group].items()}
        return fields

    @property
    def floats(self) -> bool:
        return isinstance(self.spec.layout, FloatingLayout)

    def boxes(self, anchors: Sequence[Point]) -> dict[Field, Box]:
        """For each field, all that its reading depends on."""
        return {f: spec.reach.moved(*anchors[f.seat]) for f, spec in self.fields.items()}

    def font(self, name: str) -> FontSpec:
        return self.toml(self.spec.fonts[name], FontSpec)

    def toml(self, file: str, kind: type[T]) -> T:
        return _read_toml(self.files, file, self.where, kind)

    def image(self, file: str, mode: str) -> Pixels:
        path = Path(self.where, file)
        data = io.BytesIO(_content(self.files, file, self.where))
        try:
            with Image.open(data, formats=["PNG"]) as image:
                if image.width * image.height > MAX_SHEET_PIXELS:
                    raise ProfileError(f"{path} has more than {MAX_SHEET_PIXELS:,} pixels")
                return np.asarray(image.convert(mode))
        except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
            raise ProfileError(f"{path} is not a sound PNG image") from error


_NO_LAYOUT = FloatingLayout((1, 1), 1, FixedAnchor((0, 0), []), [], inferred=True)
UNKNOWN = Profile("unknown", "?", "", {}, ProfileSpec(FORMAT, "Unknown site", _NO_LAYOUT, {}, {}))
"""Stands for the profile of a table that has none yet."""


def load_profile(reference: str) -> Profile:
    """From this machine's disk: by its name, its reference, its folder or its archive."""
    if reference == UNKNOWN.reference:
        return UNKNOWN
    if reference in shipped_profiles():
        return _open_shipped(reference)
    own, path = own_profiles(), Path(reference)
    if reference not in own and ((path / MAIN).is_file() or path.is_file()):
        return _open(path.resolve().parent if path.name == MAIN else path.resolve())
    name, _, version = reference.partition("@")
    if path.name == reference and plain_name(name) in own:
        profile = _open(own[plain_name(name)])
        if not version or profile.reference == reference:
            return profile
    raise ProfileError(
        f"unknown profile {reference!r}: name one of {', '.join([*shipped_profiles(), *own])}, "
        f"or a folder or zip archive that holds a {MAIN}"
    )


def make_profile(name: str, files: Files, where: str) -> Profile:
    spec = _read_toml(files, MAIN, where, ProfileSpec)
    if fault := _first_fault(spec):
        raise ProfileError(f"{Path(where, MAIN)}: {fault}")
    return Profile(name, f"{name}@{digest(files)}", where, files, spec)


def is_inferred(profile: Profile) -> bool:
    """Whether Railbird made it alone, and so may change it."""
    return isinstance(layout := profile.spec.layout, FloatingLayout) and layout.inferred


def is_shipped(reference: str) -> bool:
    return "@" not in reference


@cache
def _open_shipped(name: str) -> Profile:
    return replace(_open(SHIPPED / name), reference=name)


def _open(path: Path) -> Profile:
    return make_profile(name_of(path), read_files(path), str(path))


def _content(files: Files, file: str, where: str) -> bytes:
    if file not in files:
        raise ProfileError(f"{where} has no file {file!r}; each must lie beside {MAIN}")
    return files[file]


def _read_toml(files: Files, file: str, where: str, kind: type[T]) -> T:
    data, path = _content(files, file, where), Path(where, file)
    if len(data) > MAX_TOML_BYTES:
        raise ProfileError(f"{path} is larger than {MAX_TOML_BYTES:,} bytes")
    try:
        table = parse_toml(decode(data))
        if isinstance(table.get("format"), int) and not 1 <= table["format"] <= FORMAT:
            raise ProfileError(
                f"{path} is in format {table['format']!r}; this Railbird reads 1 to {FORMAT}"
                + ": upgrade Railbird" * (table["format"] > FORMAT)
            )
        return msgspec.convert(table, kind)
    except (ValueError, RecursionError) as error:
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
            for name, one in groups[group].items():
                role, floats = parse_field(name).role, isinstance(layout, FloatingLayout)
                if fault := field_fault(role, one, spec.fonts, spec.sprites, floats):
                    return f"field `{group}.{name}` {fault}"
    return None
