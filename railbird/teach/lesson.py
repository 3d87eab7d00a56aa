"""One sitting at the page: the frames, the draft, and what can be done with them."""

import threading
from itertools import takewhile
from pathlib import Path

from glyphs.errors import RailbirdError
from glyphs.home import railbird_home
from glyphs.image.geometry import Pixels, bounds
from glyphs.image.lines import Line, find_line
from glyphs.ocr.field_reader import OUT_OF_VIEW
from glyphs.profile.fields import role
from glyphs.profile.registry import shelve
from glyphs.profile.spec import Profile, remember
from glyphs.reader import TableReader, table_reader
from glyphs.values.readings import BLANK, Reading
from pipeline.client import checked
from pipeline.learning.glyph_store import GlyphStore
from railbird.teach.build import build
from railbird.teach.check import Report, check
from railbird.teach.draft import Draft, centred, middle, save_draft
from railbird.teach.footage import Footage, of_one_size, resized
from railbird.teach.looks import Look, find_looks
from railbird.teach.naming import add_word, name_picture
from railbird.teach.proposal import propose
from railbird.teach.proposal.seats import action_in
from railbird.teach.reopen import reopen

_SURE_WORD = 0.9


class Lesson:
    """Not for two threads at once, apart from `progress`, `stills` and `interrupt`."""

    def __init__(
        self,
        footage: Footage,
        stills: list[Pixels],
        base: Profile | None,
        path: Path,
        earlier: Draft | None = None,
    ) -> None:
        """The draft is saved at `path` with each update."""
        self.footage, self.base, self.path = footage, base, path
        self.progress = 0.0
        self.interrupt = threading.Event()
        native = of_one_size(stills, 1)
        draft = earlier or (reopen(base, native) if base else None)
        draft = draft or Draft(area=bounds(native[0]))
        self.stills = of_one_size(native, draft.zoom)
        self._reader: TableReader | None = None
        self._spelt: dict[tuple[str, str], Line] = {}
        self._adopt(draft)

    def update(self, draft: Draft) -> None:
        self._adopt(draft)
        save_draft(draft, self.path)

    def propose(self) -> None:
        propose(self.draft, self.stills, self._advance)
        self.update(self.draft)
        for look in self.looks(("label",)):
            action = look.is_doubtful and action_in(look.crop)
            if action and self.read(look.frame, look.field).value != action:
                self.name(look.frame, look.field, action)

    def still(self, frame: int) -> Pixels:
        if not 0 <= frame < len(self.stills):
            raise RailbirdError(f"there is no frame {frame + 1}")
        return self.stills[frame]

    def read(self, frame: int, field: str) -> Reading:
        assert self._reader
        if role(field) == "backs":
            card = self.read(frame, field.replace("backs", "card1"))
            return card if card.value == "back" else BLANK
        if field not in self._reaches:
            return OUT_OF_VIEW
        table = self.still(frame)[self.draft.table_area().slices]
        return self._reader.read(table, field, self._reaches[field])

    def looks(self, roles: tuple[str, ...]) -> list[Look]:
        boxes = {field: box for field, box in self.boxes.items() if role(field) in roles}
        looks = find_looks(self.stills, boxes, self.read)
        return [look for look in looks if look.reading.value or not self._is_the_others_turn(look)]

    def name(self, frame: int, field: str, value: str) -> None:
        if not (box := self.boxes.get(field)):
            raise RailbirdError(f"there is no field {field!r}")
        kind, before = self._kinds.get(field, "card"), self.read(frame, field)
        crops = [still[box.slices] for still in self.stills]
        frames = [frame]
        if kind == "text" and before.text:  # the same misspelling at the same seat is the same name
            looks = find_looks(self.stills, {field: box}, self.read)
            frames += [look.frame for look in looks if look.reading.text == before.text]
        for each in frames:
            name_picture(self.draft, kind, value, crops[each], crops)
        if role(field) == "name" and value and (line := find_line(crops[frame])):
            self._spelt[field, value] = line
        if kind == "word" and value and before.text and before.confidence > _SURE_WORD:
            add_word(self.draft, value, before.text)
        self.update(self.draft)

    def try_out(self) -> Report:
        profile = self._finished()
        assert self._reader
        table_reader(profile).share_answers(self._reader)
        self.interrupt.clear()
        shots = takewhile(lambda _: not self.interrupt.is_set(), self.footage.shots(self._advance))
        return check(profile, shots)[0]

    def add_still(self, time_ms: int) -> int:
        if (picture := self.footage.at(time_ms)) is None:
            raise RailbirdError("the recording ends before that moment")
        self.stills.append(resized(picture, bounds(self.stills[0])[2:]))
        return len(self.stills) - 1

    def save(self) -> Path:
        profile = self._finished()
        folder = shelve(profile.name, profile.files)
        # A corrected name also teaches its letters, for the names that are yet to come.
        for (field, name), line in self._spelt.items():
            if any(example.value == name for example in self.draft.examples):
                GlyphStore(railbird_home()).teach(profile.name, field, line, name)
        self._spelt.clear()
        return folder

    def _adopt(self, draft: Draft) -> None:
        draft.confine(bounds(self.stills[0]))
        profile = build(draft, self.base)
        reader, fields = TableReader(profile), profile.fields()
        if self._reader:
            reader.share_answers(self._reader)
        self.draft, self._reader = draft, reader
        self._reaches = reader.boxes([(0, 0)] * (len(profile.spec.layout.seats) + 1))
        self._kinds = {field: spec.kind for field, (_, spec) in fields.items()}
        self.boxes = {name: spot.box for name, spot in draft.named_spots()}

    def _is_the_others_turn(self, look: Look) -> bool:
        """Where a name and a label share a box, each is rightly missing while the other shows."""
        seat, _, name = look.field.partition(".")
        other = f"{seat}.{'label' if name == 'name' else 'name'}"
        if name not in ("name", "label") or other not in self.boxes:
            return False
        shares = self.boxes[other].contains(centred(middle(self.boxes[look.field]), 1, 1))
        return shares and bool(self.read(look.frame, other).value)

    def _finished(self) -> Profile:
        if len(self.draft.seats) < 2:
            raise RailbirdError("a profile needs at least two seats")
        return checked(remember(build(self.draft, self.base, self.stills)))

    def _advance(self, share: float) -> None:
        self.progress = share
