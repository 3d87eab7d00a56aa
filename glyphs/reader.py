"""Reads the fields of a table's picture, as a profile describes them.

The cheapest way that works is taken: a remembered crop, the profile's sheet, learned glyphs, and
last the general recogniser.
"""

from copy import copy
from functools import lru_cache, partial
from typing import Self

from glyphs.discover.profiles import PictureReader
from glyphs.errors import ProfileError
from glyphs.image.blanking import has_blanked_part
from glyphs.image.crop_cache import CropCache
from glyphs.image.geometry import Box, Pixels, Point, bounds
from glyphs.image.ink import strongest_ink
from glyphs.image.lines import Line
from glyphs.match.blurred import read_writing
from glyphs.match.cover import may_hide_letters
from glyphs.match.examples import Examples
from glyphs.match.font import Font
from glyphs.match.sprites import SpriteSet
from glyphs.match.text import EXACT
from glyphs.ocr.cards import read_index
from glyphs.ocr.field_reader import OUT_OF_VIEW, FieldReader, Learned
from glyphs.profile.fields import FieldSpec, SpriteSpec
from glyphs.profile.layout import FixedLayout
from glyphs.profile.spec import Profile
from glyphs.values.field import Field, Role
from glyphs.values.field_values import Kind
from glyphs.values.lookalikes import is_unprovable
from glyphs.values.readings import BLANK, Reading, Way

_REMEMBERED_NAMES = 2000


class TableReader:
    """What it reads with never changes, so any number of tables may share one."""

    def __init__(self, profile: Profile, earlier: "TableReader | None" = None) -> None:
        """The recogniser is never asked what an `earlier` reader of the same table has asked it."""
        self.profile, self._fields, spec = profile, profile.fields, profile.spec
        self._general: FieldReader = FieldReader(
            spec.words,
            spec.signs,
            spec.rules.get("decimals"),
            earlier._general if earlier else None,
        )
        self._fonts: dict[str | None, Font] = {}
        self._sprites: dict[tuple[str | None, int, int], SpriteSet] = {}
        self._examples: dict[tuple[str | None, Kind], Examples] = {}
        for field, field_spec in self._fields.items():
            self._open_sheets(field, field_spec)
        self.may_learn = spec.other_fonts or _lacks_a_sheet(profile)
        """Whether it may meet writing that the profile has no sheet for."""
        self._stacks = _written_stacks(profile)
        self._font_verdict: tuple[list[bytes], bool] = [], False
        self._floating = PictureReader(profile) if profile.floats else None
        self._partners = _sharing_a_box(self._fields)
        # A field mostly returns to pixels that it has shown before: blank, "$0", a blinking name.
        self._matches = CropCache[Reading]()
        self._sure_names = CropCache[bool](_REMEMBERED_NAMES)

    @property
    def learned(self) -> Learned | None:
        return self._general.learned

    def with_glyphs(self, learned: Learned | None) -> Self:
        """A reader of the same profile that asks these glyphs before the recogniser."""
        reader = copy(self)
        reader._general = self._general.with_glyphs(learned)
        return reader

    def read(self, picture: Pixels, field: Field, box: Box) -> Reading:
        if has_blanked_part(picture[box.slices]):
            return OUT_OF_VIEW
        if self._floating:
            return self._floating.read(picture)[field]
        anchor = self._anchor(field, box)
        reading = self._read_alone(picture, field, anchor)
        if reading.is_sure and reading.value and field.role is Role.NAME:
            is_sure = self._is_all_there(reading, field, self.crop(picture, field, box))
            reading = reading._replace(is_sure=is_sure)
        if not (partner := self._partners.get(field)):
            return reading
        if self._fields[field].kind == "word":
            return self._unless_a_name(reading, field)
        label = self._unless_a_name(self._read_alone(picture, partner, anchor), partner)
        return reading._replace(value=None) if label.value else reading

    def line(self, picture: Pixels, field: Field, box: Box) -> Line | None:
        """The writing in a field's first box, as learned glyphs are shown it."""
        return self._general.line(self._fields[field], self.crop(picture, field, box))

    def crop(self, picture: Pixels, field: Field, box: Box) -> Pixels:
        """The pixels of a field's first box."""
        return picture[self._fields[field].box.moved(*self._anchor(field, box)).slices]

    def opinion_on(self, picture: Pixels, field: Field, box: Box, card: str) -> str | None:
        """Of an unreadable card: this card, one that it is plainly more like, or None."""
        if self._floating:
            return self._floating.read(picture)[field].value or None
        spec, crop = self._fields[field], self.crop(picture, field, box)
        if sprites := self._sprites.get((spec.sheet, spec.box.width, spec.box.height)):
            return sprites.opinion_on(crop, card)
        rank, suit = read_index(crop)
        seen = f"{rank or card[0]}{suit or card[1]}"
        return seen if seen != card or (rank and suit) else None

    def _open_sheets(self, field: Field, spec: FieldSpec) -> None:
        profile = self.profile

        def sprites(name: str) -> list[tuple[SpriteSpec, Pixels]]:
            return [(s, profile.image(s.image, "RGBA")) for s in profile.spec.sprites[name]]

        if spec.examples and (spec.examples, spec.kind) not in self._examples:
            self._examples[spec.examples, spec.kind] = Examples(sprites(spec.examples), spec.kind)
        if spec.sheet in profile.spec.fonts:
            if spec.sheet not in self._fonts:
                font = profile.font(spec.sheet)
                self._fonts[spec.sheet] = Font(font, profile.image(font.image, "L"))
            if spec.box.height != (height := self._fonts[spec.sheet].height):
                raise ProfileError(f"field `{field}` must be {height} high, as its font is")
        elif spec.sheet and (key := (spec.sheet, *spec.box[2:])) not in self._sprites:
            self._sprites[key] = SpriteSet(sprites(spec.sheet), spec.box[2:])

    def _anchor(self, field: Field, box: Box) -> Point:
        reach = self._fields[field].reach
        return box.x - reach.x, box.y - reach.y

    def _is_all_there(self, reading: Reading, field: Field, crop: Pixels) -> bool:
        """Whether a name that its glyphs bear out can be no other that looks the same."""
        text, font = reading.value or "", self._fonts.get(self._fields[field].sheet)

        def has_no_other() -> bool:
            has_double = reading.way is Way.SHEET and font and any(map(font.has_double, text))
            return not (is_unprovable(text) or has_double or may_hide_letters(crop))

        return self._sure_names.get(text, crop, has_no_other)

    def _unless_a_name(self, label: Reading, field: Field) -> Reading:
        """Where labels and names take turns in one ink, only a known word is a label."""
        if self._fields[field].ink or self._general.vocabulary.label(label.text):
            return label
        return label._replace(value="") if label.value in ("other", None) else label

    def _read_alone(self, picture: Pixels, field: Field, anchor: Point) -> Reading:
        spec = self._fields[field]
        by_kind = partial(self._read_by_kind, picture, field, anchor)
        if examples := self._examples.get((spec.examples, spec.kind)):
            return examples.read(picture[spec.box.moved(*anchor).slices], by_kind)
        return by_kind()

    def _read_by_kind(self, picture: Pixels, field: Field, anchor: Point) -> Reading:
        spec = self._fields[field]
        if spec.sheet is None or self._is_in_another_font(picture):
            return self._general.read(picture, field, spec, anchor)
        reading = self._read_by_sheet(picture, spec, spec.box.moved(*anchor))
        if spec.sheet not in self._fonts:
            settled = reading.value or spec.kind in ("picture", "opacity")
            return reading if settled else self._general.read(picture, field, spec, anchor)
        # Figures that their own font cannot explain are covered or in motion; a name may just be
        # in another script.
        if reading.value is None and spec.kind == "text":
            guess = self._general.read(picture, field, spec, anchor)
            spelt = {glyph.text for glyph in self._fonts[spec.sheet].glyphs}
            if guess.value and any(c.isalpha() and c not in spelt for c in guess.value):
                return guess
        return self._general.interpret(reading, field, spec.kind)

    def _is_in_another_font(self, picture: Pixels) -> bool:
        """Whether no stack is drawn exactly as its sheet has it, where that may happen."""
        if not self._stacks:
            return False
        # One row through each stack tells enough of whether they have changed.
        rows = [picture[b.y + b.height // 2, b.x : b.right].tobytes() for _, b in self._stacks]
        if rows != self._font_verdict[0]:
            readings = (self._read_crop(s, picture[b.slices]) for s, b in self._stacks)
            is_own = any(len(r.value or "") > 1 and r.confidence >= EXACT for r in readings)
            self._font_verdict = rows, not is_own
        return self._font_verdict[1]

    def _read_by_sheet(self, picture: Pixels, spec: FieldSpec, box: Box) -> Reading:
        best = OUT_OF_VIEW
        # A toolkit's rounding can put text a row higher or lower.
        for shift in (0, 1, -1) if spec.sheet in self._fonts else (0,):
            if not bounds(picture).contains(shifted := box.moved(0, shift)):
                continue
            reading = self._read_crop(spec, picture[shifted.slices])
            if reading.value or (reading.value == "" and not shift):
                return reading
            if reading.value is None and reading.confidence > best.confidence:
                best = reading
        return best

    def _read_crop(self, spec: FieldSpec, crop: Pixels) -> Reading:
        style = spec.sheet, spec.kind, spec.ink
        return self._matches.get(style, crop, lambda: self._match_sheet(spec, crop))

    def _match_sheet(self, spec: FieldSpec, crop: Pixels) -> Reading:
        if font := self._fonts.get(spec.sheet):
            ink = spec.ink or strongest_ink(crop)
            return read_writing(crop, ink, font) if ink else BLANK
        sprites = self._sprites[spec.sheet, spec.box.width, spec.box.height]
        return sprites.read_opacity(crop) if spec.kind == "opacity" else sprites.read(crop)


@lru_cache(maxsize=32)
def table_reader(profile: Profile) -> TableReader:
    """Without learned glyphs. It is kept, because its sheets are slow to open."""
    return TableReader(profile)


def _lacks_a_sheet(profile: Profile) -> bool:
    return any(
        spec.sheet not in profile.spec.fonts
        if spec.is_written
        else spec.kind == "card" and not spec.sheet
        for spec in profile.fields.values()
    )


def _written_stacks(profile: Profile) -> list[tuple[FieldSpec, Box]]:
    layout = profile.spec.layout
    if not (profile.spec.other_fonts and isinstance(layout, FixedLayout)):
        return []
    return [
        (spec, spec.box.moved(*layout.anchors[field.seat]))
        for field, spec in profile.fields.items()
        if field.role is Role.STACK and spec.sheet in profile.spec.fonts
    ]


def _sharing_a_box(fields: dict[Field, FieldSpec]) -> dict[Field, Field]:
    """Each name and written label that take turns in one place, both ways round."""
    partners: dict[Field, Field] = {}
    for label, spec in fields.items():
        if spec.kind == "word" and (name := Field(label.seat, Role.NAME)) in fields:
            box = fields[name].box
            if spec.box.contains(Box(box.x + box.width // 2, box.y + box.height // 2, 1, 1)):
                partners |= {label: name, name: label}
    return partners
