"""The profile editor behind the page: the frames, the draft, and what can be done with them."""

import threading
from itertools import takewhile
from pathlib import Path

from glyphs.errors import RailbirdError
from glyphs.home import railbird_home
from glyphs.image.geometry import Pixels, bounds
from glyphs.image.lines import Line, find_line
from glyphs.ocr.field_reader import OUT_OF_VIEW
from glyphs.profile.registry import save_profile
from glyphs.profile.spec import Profile
from glyphs.reader import TableReader
from glyphs.values.field import Field, Role
from glyphs.values.readings import BLANK, Reading
from pipeline.client import checked
from pipeline.learning.glyph_store import GlyphStore
from railbird.teach.build import build
from railbird.teach.check import Report, check
from railbird.teach.crops import CropGroup, group_crops
from railbird.teach.draft import ProfileDraft, centred, is_backs, middle, save_draft
from railbird.teach.examples import add_example, add_word
from railbird.teach.proposal import propose
from railbird.teach.proposal.seats import action_in
from railbird.teach.recordings import Recordings, of_one_size, resized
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
        draft = draft or ProfileDraft(area=bounds(native[0]))
        self.stills = of_one_size(native, draft.zoom)
        self._reader: TableReader | None = None
        self._corrected_names: dict[tuple[Field, str], Line] = {}
        self._adopt(draft)

    def update(self, draft: ProfileDraft) -> None:
        self._adopt(draft)
        save_draft(draft, self.path)

    def propose(self) -> None:
        propose(self.draft, self.stills, self._advance)
        self.update(self.draft)
        for group in self.crop_groups({Role.LABEL}):
            action = group.is_doubtful and action_in(group.crop)
            if action and self.read(group.frame, group.field).value != action:
                self.name(group.frame, group.field, action)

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
        table = self.still(frame)[self.draft.table_area().slices]
        return self._reader.read(table, field, self._read_boxes[field])

    def crop_groups(self, roles: set[Role]) -> list[CropGroup]:
        boxes = {field: box for field, box in self.boxes.items() if field.role in roles}
        groups = group_crops(self.stills, boxes, self.read)
        return [group for group in groups if group.reading.value or not self._is_hidden(group)]

    def name(self, frame: int, field: Field, value: str) -> None:
        box = self.boxes[field]
        kind, before = self._kinds.get(field, "card"), self.read(frame, field)
        crops = [still[box.slices] for still in self.stills]
        frames = [frame]
        if kind == "text" and before.text:  # the same misspelling at the same seat is the same name
            groups = group_crops(self.stills, {field: box}, self.read)
            frames += [group.frame for group in groups if group.reading.text == before.text]
        for each in frames:
            add_example(self.draft, kind, value, crops[each], crops)
        if field.role is Role.NAME and value and (line := find_line(crops[frame])):
            self._corrected_names[field, value] = line
        if kind == "word" and value and before.text and before.confidence > _SURE_WORD:
            add_word(self.draft, value, before.text)
        self.update(self.draft)

    def try_out(self) -> Report:
        reader = TableReader(self._finished(), earlier=self._reader)
        self.interrupt.clear()
        shots = takewhile(
            lambda _: not self.interrupt.is_set(), self.recordings.shots(self._advance)
        )
        return check(reader, shots)[0]

    def add_still(self, time_ms: int) -> int:
        if (picture := self.recordings.at(time_ms)) is None:
            raise RailbirdError("the recording ends before that moment")
        self.stills.append(resized(picture, bounds(self.stills[0])[2:]))
        return len(self.stills) - 1

    def save(self) -> Path:
        profile = self._finished()
        folder = save_profile(profile.name, profile.files)
        # A corrected name also teaches its letters, for the names that are yet to come.
        for (field, name), line in self._corrected_names.items():
            if any(example.value == name for example in self.draft.examples):
                GlyphStore(railbird_home()).teach(profile.name, field, line, name)
        self._corrected_names.clear()
        return folder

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
