"""Reads the fields of a table's picture, as a profile describes them."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from glyphs.errors import ProfileError
from glyphs.fields import FieldSpec
from glyphs.font import Font
from glyphs.geometry import Box, Pixels, Point, bounds
from glyphs.ink import ink_coverage
from glyphs.profile import Profile
from glyphs.reading import Reading
from glyphs.sprites import SpriteSet
from glyphs.text import read_line

_REMEMBERED_CROPS = 4096  # about 25 MB at most
_NUMBER = re.compile("(?P<whole>[0-9]+)")


class TableReader:
    def __init__(self, profile: Profile) -> None:
        spec = profile.spec
        self._fields = profile.fields()
        self._amount = _amount_pattern(spec.amount_pattern)
        self._fonts: dict[str, Font] = {}
        self._sprites: dict[tuple[str, int, int], SpriteSet] = {}
        for name, (_, field) in self._fields.items():
            if field.is_written:
                if field.sheet not in self._fonts:
                    font = profile.font(field.sheet)
                    self._fonts[field.sheet] = Font(font, profile.image(font.image, "L"))
                if field.box.height != (height := self._fonts[field.sheet].height):
                    raise ProfileError(f"field `{name}` must be {height} high, as its font is")
            elif (key := (field.sheet, *field.box[2:])) not in self._sprites:
                sheets = [(s, profile.image(s.image, "RGBA")) for s in spec.sprites[field.sheet]]
                self._sprites[key] = SpriteSet(sheets, field.box[2:])
        # A field mostly returns to pixels that it has shown before: blank, "$0", a blinking name.
        self._read_crop = lru_cache(_REMEMBERED_CROPS)(self._recognise)

    def boxes(self, anchors: Sequence[Point]) -> dict[str, Box]:
        return {name: spec.box.moved(*anchors[at]) for name, (at, spec) in self._fields.items()}

    def read(self, picture: Pixels, name: str, box: Box) -> Reading:
        spec = self._fields[name][1]
        best = Reading(None, 0.0)
        # A toolkit's rounding can put text a row higher or lower.
        for shift in (0, 1, -1) if spec.is_written else (0,):
            if not bounds(picture).contains(shifted := box.moved(0, shift)):
                continue
            reading = self._read_crop(spec, picture[shifted.slices].tobytes())
            if reading.value or (reading.value == "" and not shift):
                return reading
            if reading.value is None and reading.confidence > best.confidence:
                best = reading
        return best

    def _recognise(self, spec: FieldSpec, data: bytes) -> Reading:
        crop = np.frombuffer(data, np.uint8).reshape(spec.box.height, spec.box.width, 3)
        if not spec.is_written:
            sprites = self._sprites[spec.sheet, spec.box.width, spec.box.height]
            return sprites.read(crop) if spec.kind == "picture" else sprites.read_opacity(crop)
        reading = read_line(ink_coverage(crop, spec.ink), self._fonts[spec.sheet])
        if spec.kind == "text" or not reading.value:
            return reading
        found = (self._amount if spec.kind == "amount" else _NUMBER).fullmatch(reading.value)
        if not found:
            return reading._replace(value=None)
        whole, fraction = re.sub("[^0-9]", "", found["whole"]), found.groupdict().get("fraction")
        return reading._replace(value=f"{whole}.{fraction}" if fraction else whole or None)


@cache
def table_reader(profile: Profile) -> TableReader:
    return TableReader(profile)


def _amount_pattern(text: str) -> re.Pattern[str]:
    try:
        pattern = re.compile(text)
    except re.error as error:
        raise ProfileError(f"`amount_pattern` is no regular expression: {error}") from error
    if "whole" not in pattern.groupindex:
        raise ProfileError("`amount_pattern` needs a group named `whole`")
    return pattern
