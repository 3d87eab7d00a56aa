"""Where the draft for some recordings is saved. It follows their content, not their names."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path

from glyphs.home import railbird_home
from glyphs.profile.spec import Profile
from pipeline.capture.sources.files import IMAGE_SUFFIXES

_HASHED_BYTES = 16_000_000  # of a file; a recording may be huge, or still growing
_LIST = ".footage"
"""Beside each draft: a digest for each of its recordings."""


class DraftFile:
    def __init__(self, paths: Sequence[Path], base: Profile | None) -> None:
        self._files, folder = list(_files_in(paths)), railbird_home() / "drafts"
        reference = base.reference if base else None
        self._digests = {_digest(reference, _hash_of_start(file)) for file in self._files}
        self.path = folder / f"{_digest(sorted(self._digests))}.json"
        # The first release knew a draft only by its recordings' names.
        self._by_name = folder / f"{_digest([path.resolve() for path in paths], reference)}.json"

    def earlier(self) -> Path | None:
        """The draft to go on with. Screenshots may have been added or removed since it was made."""
        lists = sorted(self.path.parent.glob(f"*{_LIST}"), key=lambda file: -file.stat().st_mtime)
        alike = (file.with_suffix(".json") for file in lists if self._is_mostly(file))
        return next((path for path in (self.path, self._by_name, *alike) if path.exists()), None)

    def is_in_doubt(self, earlier: Path) -> bool:
        """Whether that draft may be of other recordings that had the same names."""
        return earlier == self._by_name and any(
            file.stat().st_mtime > earlier.stat().st_mtime for file in self._files
        )

    def register(self, earlier: Path | None) -> None:
        """Call once the draft is saved at `path`."""
        self.path.with_suffix(_LIST).write_text("\n".join(sorted(self._digests)), "ascii")
        if earlier == self._by_name and not self.is_in_doubt(earlier):
            earlier.unlink()

    def _is_mostly(self, listed: Path) -> bool:
        theirs = set(listed.read_text("ascii", "replace").split())
        return 2 * len(theirs & self._digests) > min(len(theirs), len(self._digests))


def version_of(path: Path) -> str:
    """Differs for other recordings, and after every change to the draft."""
    return _digest(path.name, sha256(path.read_bytes()).hexdigest() if path.exists() else None)


def _files_in(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        if path.is_dir():
            yield from (f for f in path.glob("[!.]*") if f.suffix.lower() in IMAGE_SUFFIXES)
        else:
            yield path


def _hash_of_start(path: Path) -> str:
    with path.open("rb") as file:
        return sha256(file.read(_HASHED_BYTES)).hexdigest()


def _digest(*content: object) -> str:
    return sha256(repr(content).encode()).hexdigest()[:16]
