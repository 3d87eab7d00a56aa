"""The user's learned glyphs on disk: under RAILBIRD_HOME, a folder for each profile.

The learning state is the truth, and is replaced whole. Writers take turns; readers need no lock.
"""

import io
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from msgspec.structs import replace

from glyphs.errors import RailbirdError
from glyphs.image.geometry import Pixels
from glyphs.image.lines import Line
from glyphs.learning.packing import UnpackingError, pack, unpack
from glyphs.learning.picture import draw_sheets
from glyphs.learning.samples import Sample, SampleVerdict
from glyphs.learning.state import LearningState
from glyphs.learning.unlearning import unlearn
from glyphs.profile.registry import plain_name
from glyphs.values.field import Field

_STATE, _PICTURE, _OFF = "notebook.bin", "sheets.png", ".off"

Stamp = tuple[int, int]
"""Changes whenever a state is written."""


class GlyphStore:
    def __init__(self, home: Path) -> None:
        self.folder = home / "glyphs"
        self._open: dict[str, tuple[Stamp | None, LearningState]] = {}
        """A state that stays in memory need not align its examples again."""

    @property
    def is_learning(self) -> bool:
        return not (self.folder / _OFF).exists()

    def set_learning(self, wanted: bool) -> None:
        with self._locked():
            (self.folder / _OFF).unlink(missing_ok=True) if wanted else (self.folder / _OFF).touch()

    def profiles(self) -> list[str]:
        names = (path.parent.name for path in self.folder.glob(f"*/{_STATE}"))
        return sorted(name for name in names if name == plain_name(name))

    def picture_path(self, profile: str) -> Path:
        return self._path(profile).with_name(_PICTURE)

    def stamp(self, profile: str) -> Stamp | None:
        try:
            status = self._path(profile).stat()
        except FileNotFoundError:
            return None
        return status.st_ino, status.st_mtime_ns

    def read(self, profile: str) -> LearningState:
        path = self._path(profile)
        try:
            return unpack(path.read_bytes(), LearningState)
        except FileNotFoundError:
            return LearningState()
        except UnpackingError as error:
            remedy = f"`railbird glyphs forget --all --profile {path.parent.name}` starts afresh"
            raise RailbirdError(f"{path} {error}. {remedy}") from error

    @contextmanager
    def editing(self, profile: str) -> Iterator[LearningState]:
        """The state is saved if it changes, and no error is raised."""
        with self._locked():
            stamp, state = self._open.pop(profile, (None, None))
            if not state or stamp != self.stamp(profile):
                state = self.read(profile)
            before, sheets = pack(state), state.sheets()
            count = state.batches
            yield state
            if pack(replace(state, batches=count)) != before:
                _replace(self._path(profile), pack(state))
                if not state.sheets().is_like(sheets):
                    draw_sheets(state.sheets()).save(png := io.BytesIO(), "PNG")
                    _replace(self.picture_path(profile), png.getvalue())
            self._open[profile] = self.stamp(profile), state

    def teach(self, profile: str, field: Field, seen: Line | Pixels, text: str) -> None:
        """Learn a person's correction at once: a field's line and its text, or a card's crop."""
        self.learn(profile, replace(Sample.of(field, seen, text), verdict=SampleVerdict.TAUGHT))

    def learn(self, profile: str, sample: Sample) -> bool:
        """Returns whether it is in use now, or waits for another hand to agree."""
        with self.editing(profile) as state:
            state.learn([sample], round(time.time()))
            is_trusted = state.cards.trusted().find(sample.picture) is not None
        return is_trusted or sample.verdict is SampleVerdict.TAUGHT

    def unlearn(self, profile: str, sample: Sample) -> None:
        """Undo `learn`, and keep all else that was learned before and since."""
        with self.editing(profile) as state:
            unlearn(state, sample, round(time.time()))

    def remove(self, profile: str) -> None:
        with self._locked():
            if self._path(profile).parent.exists():
                shutil.rmtree(self._path(profile).parent)

    def _path(self, profile: str) -> Path:
        return self.folder / plain_name(profile) / _STATE

    @contextmanager
    def _locked(self) -> Iterator[None]:
        self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder.mkdir(exist_ok=True)
        with FileLock(self.folder / ".lock"):
            yield


def _replace(path: Path, data: bytes) -> None:
    path.parent.mkdir(exist_ok=True)
    with (scratch := path.with_suffix(".new")).open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    scratch.replace(path)
