"""Reads the fields of a table's picture, as a profile describes them.

The cheapest way that works is taken: a remembered crop, the profile's sheet, learned glyphs, and
last the general recogniser.
"""

from collections.abc import Sequence
from functools import lru_cache, partial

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
from glyphs.ocr import recogniser
from glyphs.ocr.cards import read_index
from glyphs.ocr.field_reader import OUT_OF_VIEW, FieldReader
from glyphs.profile.fields import FieldSpec, Kind, role
from glyphs.profile.layout import FixedLayout
from glyphs.profile.spec import Profile
from glyphs.values.lookalikes import is_unprovable
from glyphs.values.readings import BLANK, Learned, Reading, Way

_REMEMBERED_NAMES = 2000


class TableReader:
    def __init__(self, profile: Profile, learned: Learned | None = None) -> None:
        spec = profile.spec
        self._fields = profile.fields()
        self._general = FieldReader(spec.words, learned, spec.signs, spec.rules.get("decimals"))
        self._fonts: dict[str | None, Font] = {}
        self._sprites: dict[tuple[str | None, int, int], SpriteSet] = {}
        self._examples: dict[tuple[str | None, Kind], Examples] = {}
        for name, (_, field) in self._fields.items():
            if field.examples and (field.examples, field.kind) not in self._examples:
                sheets = [(s, profile.image(s.image, "RGBA")) for s in spec.sprites[field.examples]]
                self._examples[field.examples, field.kind] = Examples(sheets, field.kind)
            if field.sheet in spec.fonts:
                if field.sheet not in self._fonts:
                    font = profile.font(field.sheet)
                    self._fonts[field.sheet] = Font(font, profile.image(font.image, "L"))
                if field.box.height != (height := self._fonts[field.sheet].height):
                    raise ProfileError(f"field `{name}` must be {height} high, as its font is")
            elif field.sheet and (key := (field.sheet, *field.box[2:])) not in self._sprites:
                sheets = [(s, profile.image(s.image, "RGBA")) for s in spec.sprites[field.sheet]]
                self._sprites[key] = SpriteSet(sheets, field.box[2:])
        if needs_recogniser(profile):
            recogniser.require(f"the profile for {spec.site}")
        self._has_recogniser = recogniser.is_installed()
        self._witnesses = _written_stacks(profile) if self._has_recogniser else []
        self._font_verdict: tuple[list[bytes], bool] = [], False
        self._reaches = {name: field.reach for name, (_, field) in self._fields.items()}
        self._partners = _sharing_a_box(self._fields)
        # A field mostly returns to pixels that it has shown before: blank, "$0", a blinking name.
        self._matches = CropCache[Reading]()
        self._sure_names = CropCache[bool](_REMEMBERED_NAMES)

    @property
    def learned(self) -> Learned | None:
        return self._general.learned

    @learned.setter
    def learned(self, learned: Learned | None) -> None:
        self._general.learned = learned
        self.forget()

    def boxes(self, anchors: Sequence[Point]) -> dict[str, Box]:
        """For each field, all that its reading depends on."""
        return {n: self._reaches[n].moved(*anchors[at]) for n, (at, _) in self._fields.items()}

    def read(self, picture: Pixels, name: str, box: Box) -> Reading:
        if has_blanked_part(picture[box.slices]):
            return OUT_OF_VIEW
        anchor = self._anchor(name, box)
        reading = self._read_alone(picture, name, anchor)
        if reading.is_sure and reading.value and role(name) == "name":
            is_sure = self._is_all_there(reading, name, self.crop(picture, name, box))
            reading = reading._replace(is_sure=is_sure)
        if not (partner := self._partners.get(name)):
            return reading
        if self._fields[name][1].kind == "word":
            return self._unless_a_name(reading, name)
        label = self._unless_a_name(self._read_alone(picture, partner, anchor), partner)
        return reading._replace(value=None) if label.value else reading

    def line(self, picture: Pixels, name: str, box: Box) -> Line | None:
        """The writing in a field's first box, as learned glyphs are shown it."""
        return self._general.line(self._fields[name][1], self.crop(picture, name, box))

    def crop(self, picture: Pixels, name: str, box: Box) -> Pixels:
        """The pixels of a field's first box."""
        return picture[self._fields[name][1].box.moved(*self._anchor(name, box)).slices]

    def opinion_on(self, picture: Pixels, name: str, box: Box, card: str) -> str | None:
        """Of an unreadable card: this card, one that it is plainly more like, or None."""
        spec, crop = self._fields[name][1], self.crop(picture, name, box)
        if sprites := self._sprites.get((spec.sheet, spec.box.width, spec.box.height)):
            return sprites.opinion_on(crop, card)
        rank, suit = read_index(crop) if self._has_recogniser else (None, None)
        seen = f"{rank or card[0]}{suit or card[1]}"
        return seen if seen != card or (rank and suit) else None

    def forget(self) -> None:
        """Drop the readings that learned glyphs may have had a part in."""
        self._general.forget()

    def share_answers(self, other: "TableReader") -> None:
        """Never ask the recogniser what another reader of the same table has asked it."""
        self._general.share_answers(other._general)

    def _anchor(self, name: str, box: Box) -> Point:
        reach = self._reaches[name]
        return box.x - reach.x, box.y - reach.y

    def _is_all_there(self, reading: Reading, name: str, crop: Pixels) -> bool:
        """Whether a name that its glyphs bear out can be no other that looks the same."""
        text, font = reading.value or "", self._fonts.get(self._fields[name][1].sheet)

        def has_no_other() -> bool:
            has_double = reading.way is Way.SHEET and font and any(map(font.has_double, text))
            return not (is_unprovable(text) or has_double or may_hide_letters(crop))

        return self._sure_names.get(text, crop, has_no_other)

    def _unless_a_name(self, label: Reading, name: str) -> Reading:
        """Where labels and names take turns in one ink, only a known word is a label."""
        if self._fields[name][1].ink or self._general.vocabulary.label(label.text):
            return label
        return label._replace(value="") if label.value in ("other", None) else label

    def _read_alone(self, picture: Pixels, name: str, anchor: Point) -> Reading:
        spec = self._fields[name][1]
        by_kind = partial(self._read_by_kind, picture, name, anchor)
        if examples := self._examples.get((spec.examples, spec.kind)):
            return examples.read(picture[spec.box.moved(*anchor).slices], by_kind)
        return by_kind()

    def _read_by_kind(self, picture: Pixels, name: str, anchor: Point) -> Reading:
        spec = self._fields[name][1]
        if spec.sheet is None or self._is_in_another_font(picture):
            return self._general.read(picture, name, spec, anchor)
        reading = self._read_by_sheet(picture, spec, spec.box.moved(*anchor))
        if spec.sheet not in self._fonts:
            settled = reading.value or spec.kind in ("picture", "opacity")
            if spec.kind == "card" and not (settled or self._has_recogniser):
                return self._general.marks(picture, spec, anchor, reading)
            return reading if settled else self._general.read(picture, name, spec, anchor)
        # Figures that their own font cannot explain are covered or in motion; a name may just be
        # in another script.
        if reading.value is None and spec.kind == "text" and self._has_recogniser:
            guess = self._general.read(picture, name, spec, anchor)
            spelt = {glyph.text for glyph in self._fonts[spec.sheet].glyphs}
            if guess.value and any(c.isalpha() and c not in spelt for c in guess.value):
                return guess
        return self._general.interpret(reading, name, spec.kind)

    def _is_in_another_font(self, picture: Pixels) -> bool:
        """Whether no stack is drawn exactly as its sheet has it, where that may happen."""
        if not self._witnesses:
            return False
        # One row through each stack tells enough of whether they have changed.
        rows = [picture[b.y + b.height // 2, b.x : b.right].tobytes() for _, b in self._witnesses]
        if rows != self._font_verdict[0]:
            readings = (self._read_crop(s, picture[b.slices]) for s, b in self._witnesses)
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
    return TableReader(profile)


def needs_recogniser(profile: Profile) -> bool:
    return any(
        field.sheet not in profile.spec.fonts
        if field.is_written
        else field.kind == "card" and not field.sheet
        for _, field in profile.fields().values()
    )


def _written_stacks(profile: Profile) -> list[tuple[FieldSpec, Box]]:
    layout = profile.spec.layout
    if not (profile.spec.other_fonts and isinstance(layout, FixedLayout)):
        return []
    return [
        (spec, spec.box.moved(*layout.anchors[seat]))
        for name, (seat, spec) in profile.fields().items()
        if role(name) == "stack" and spec.sheet in profile.spec.fonts
    ]


def _sharing_a_box(fields: dict[str, tuple[int, FieldSpec]]) -> dict[str, str]:
    """Each name and written label that take turns in one place, both ways round."""
    partners: dict[str, str] = {}
    for label, (seat, spec) in fields.items():
        if spec.kind == "word" and (name := f"{seat}.name") in fields:
            box = fields[name][1].box
            if spec.box.contains(Box(box.x + box.width // 2, box.y + box.height // 2, 1, 1)):
                partners |= {label: name, name: label}
    return partners
