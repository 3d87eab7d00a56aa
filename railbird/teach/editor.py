"""The profile editor behind the page: the frames, the draft, and what can be done with them."""

import threading
from collections.abc import Iterator
from itertools import chain, takewhile
from pathlib import Path

import msgspec

from glyphs.discover.profiles import appearance_of, floating_reader
from glyphs.discover.scene import Scene
from glyphs.errors import RailbirdError
from glyphs.home import railbird_home
from glyphs.image.geometry import Box, Pixels, bounds
from glyphs.image.lines import Line, find_line
from glyphs.ocr.field_reader import OUT_OF_VIEW
from glyphs.profile.registry import remove, save_profile
from glyphs.profile.spec import Profile, is_inferred
from glyphs.reader import TableReader
from glyphs.values.field import Field, Role
from glyphs.values.readings import BLANK, Reading
from pipeline.capture.shot import Shot
from pipeline.client import checked, usable_own_profiles
from pipeline.learning.glyph_store import GlyphStore
from railbird.teach.build import build
from railbird.teach.check import Report, check
from railbird.teach.crops import CropGroup, group_crops
from railbird.teach.draft import FloatingLook, ProfileDraft, centred, is_backs, middle, save_draft
from railbird.teach.examples import (
    add_example,
    add_word,
    colour_misleads,
    is_grey,
    spread_marker,
)
from railbird.teach.fields import still_missing
from railbird.teach.floating import infer, pose_in, scene_of, tables_in
from railbird.teach.recordings import Recordings, is_of_shape, of_one_size, resized
from railbird.teach.reopen import reopen

_SURE_WORD = 0.9


class Editor:
    """Not for two threads at once, apart from `progress`, `stills` and `interrupt`."""

    def __init__(
        self,
        recordings: Recordings,
        stills: list[Pixels],
        base: Profile | None,
        path: Path,
        earlier: ProfileDraft | None = None,
    ) -> None:
        """The draft is saved at `path` with each update."""
        self.recordings, self.base, self.path = recordings, base, path
        self.progress = 0.0
        self.interrupt = threading.Event()
        native = of_one_size(stills, 1)
        draft = earlier or (reopen(base, native) if base else None)
        draft = draft or ProfileDraft(area=bounds(native[0]), floating=FloatingLook())
        self.stills = of_one_size(native, draft.zoom)
        self._reader: TableReader | None = None
        self._corrected_names: dict[tuple[Field, str], Line] = {}
        self._scenes: dict[tuple[int, Box, float], Scene] = {}
        self._tried: tuple[bytes, Report] | None = None
        self._adopt(draft)

    def update(self, draft: ProfileDraft) -> None:
        self._adopt(draft)
        save_draft(draft, self.path)

    def infer(self) -> None:
        """Replace the draft by what inference finds within its area."""
        old, size = self.draft, bounds(self.stills[0])[2:]
        shots = (shot for shot in self._shots() if is_of_shape(shot.bgrx, size))
        pictures = ((shot.time_ms, resized(shot.rgb, size)) for shot in shots)
        draft = infer(pictures, self.stills, old.area)
        draft.name, draft.site, draft.zoom = old.name, old.site, old.zoom
        self.update(draft)

    def still(self, frame: int) -> Pixels:
        if not 0 <= frame < len(self.stills):
            raise RailbirdError(f"there is no frame {frame + 1}")
        return self.stills[frame]

    def read(self, frame: int, field: Field) -> Reading:
        assert self._reader
        if is_backs(field):
            card = self.read(frame, field._replace(index=1))
            return card if card.value == "back" else BLANK
        if field not in self._read_boxes:
            return OUT_OF_VIEW
        area, profile = self.draft.table_area(), self._reader.profile
        table = self.still(frame)[area.slices]
        if profile.floats:  # what is seen does not depend on the boxes, so a drag scans nothing
            if (key := (frame, area, appearance_of(profile).line)) not in self._scenes:
                self._scenes[key] = scene_of(table, key[2])
            return floating_reader(profile).read(self._scenes[key])[field]
        return self._reader.read(table, field, self._read_boxes[field])

    def crop_groups(self, roles: set[Role]) -> list[CropGroup]:
        boxes = {field: box for field, box in self.boxes.items() if field.role in roles}
        groups = group_crops(self.stills, boxes, self.read)
        return [group for group in groups if group.reading.value or not self._is_hidden(group)]

    def name(self, frame: int, field: Field, value: str) -> None:
        if self.draft.floating:
            raise RailbirdError("this profile takes no named pictures: move the box instead")
        box = self.boxes[field]
        kind, before = self._kinds.get(field, "card"), self.read(frame, field)
        crops = [still[box.slices] for still in self.stills]
        frames = [frame]
        if kind == "text" and before.text:  # the same misspelling at the same seat is the same name
            groups = group_crops(self.stills, {field: box}, self.read)
            frames += [group.frame for group in groups if group.reading.text == before.text]
        for each in frames:
            add_example(self.draft, kind, value, crops[each], crops)
        if field.role is Role.MARKER and value:
            spread_marker(self.draft, self._crops_like(field))
        if (back := self.draft.examples[-1]).value == "back" and kind == "card":
            misleads = colour_misleads(back, chain(*self._crops_like(field)))
            if misleads and is_backs(field):  # such a box has nothing but the colour to go by
                self.draft.examples.pop()
                raise RailbirdError("that colour also shows where no card lies: move the box")
            back.by_colour = is_backs(field) or not (misleads or is_grey(back))
        if field.role is Role.NAME and value and (line := find_line(crops[frame])):
            self._corrected_names[field, value] = line
        if kind == "word" and value and before.text and before.confidence > _SURE_WORD:
            add_word(self.draft, value, before.text)
        self.update(self.draft)

    def try_out(self) -> Report:
        shots = self._shots()
        report = check(TableReader(self._finished(), earlier=self._reader), shots)[0]
        self._tried = self._fingerprint(), report
        return report

    @property
    def report(self) -> Report | None:
        """Of the last trial, unless the draft has changed since."""
        return self._tried[1] if self._tried and self._tried[0] == self._fingerprint() else None

    def doubts(self) -> list[str]:
        """Why saving would be no success. The draft is tried out, unless it has been."""
        self._finished()
        if missing := [todo.text for todo in still_missing(self.draft)]:
            return missing
        if not ((report := self.report) and report.verified):
            report = self.try_out()
        if report.verified:
            return []
        if self.interrupt.is_set():
            return ["It was stopped before it had verified a hand."]
        if not report.frames_with_table:
            return ["It does not find the table in the recording."]
        if not report.hands:
            return ["It is untested: that takes a video of a whole hand."]
        return ["It verifies no hand of the recording."]

    def add_still(self, time_ms: int) -> int:
        if (picture := self.recordings.at(time_ms)) is None:
            raise RailbirdError("the recording ends before that moment")
        self.stills.append(resized(picture, bounds(self.stills[0])[2:]))
        return len(self.stills) - 1

    def save(self) -> Path:
        profile = self._finished()
        folder = save_profile(profile.name, profile.files)
        for old in self._superseded(profile):
            remove(old.name)
        # A corrected name also teaches its letters, for the names that are yet to come.
        for (field, name), line in self._corrected_names.items():
            if any(example.value == name for example in self.draft.examples):
                GlyphStore(railbird_home()).teach(profile.name, field, line, name)
        self._corrected_names.clear()
        return folder

    def _superseded(self, profile: Profile) -> list[Profile]:
        """What inference made of this table, which might else be used in place of the mended."""
        inferred = [old for old in usable_own_profiles() if is_inferred(old)]
        if not (inferred and profile.floats):
            return []
        area, base = self.draft.table_area(), self.base.name if self.base else None
        fullest = tables_in([still[area.slices].copy() for still in self.stills])[:1]
        seats = len(self.draft.seats)  # a larger table may have these seats among its own
        return [
            old
            for old in inferred
            if old.name == base or (len(old.spec.layout.seats) <= seats and pose_in(old, fullest))
        ]

    def _shots(self) -> Iterator[Shot]:
        self.interrupt.clear()
        shots = self.recordings.shots(self._advance)
        return takewhile(lambda _: not self.interrupt.is_set(), shots)

    def _fingerprint(self) -> bytes:
        return msgspec.json.encode(msgspec.structs.replace(self.draft, name="", site=""))

    def _crops_like(self, field: Field) -> list[list[Pixels]]:
        """Of each such box at any seat, in every frame."""
        return [
            [still[box.slices] for still in self.stills]
            for other, box in self.boxes.items()
            if other.role is field.role and is_backs(other) == is_backs(field)
        ]

    def _adopt(self, draft: ProfileDraft) -> None:
        draft.confine(bounds(self.stills[0]))
        profile = build(draft, self.base)
        self._reader, self.draft = TableReader(profile, earlier=self._reader), draft
        self._read_boxes = {field: spec.reach for field, spec in profile.fields.items()}
        self._kinds = {field: spec.kind for field, spec in profile.fields.items()}
        self.boxes = draft.boxes()

    def _is_hidden(self, group: CropGroup) -> bool:
        """Where a name and a label share a box, each is rightly missing while the other shows."""
        seat, role, _ = group.field
        other = Field(seat, Role.LABEL if role is Role.NAME else Role.NAME)
        if role not in (Role.NAME, Role.LABEL) or other not in self.boxes:
            return False
        shares = self.boxes[other].contains(centred(middle(self.boxes[group.field]), 1, 1))
        return shares and bool(self.read(group.frame, other).value)

    def _finished(self) -> Profile:
        if len(self.draft.seats) < 2:
            raise RailbirdError("a profile needs at least two seats")
        return checked(build(self.draft, self.base, self.stills))

    def _advance(self, share: float) -> None:
        self.progress = share
