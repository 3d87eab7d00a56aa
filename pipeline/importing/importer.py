"""Takes readings and stores their hands in batches, each batch whole or not at all."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from pipeline.formats.reader import BLOCK, HistoryReader, Reading
from pipeline.importing.sources import READ_ERRORS, Source, cause_of, files_under, sources
from pipeline.importing.summary import KEPT_REMARKS, ImportSummary, Remark, Verdict
from pipeline.poker.records import Hand, Status
from pipeline.store.hands import HandStore
from pipeline.store.twins import Outcome

NOT_A_HISTORY = "not PokerStars text, PHH, Open Hand History or Railbird's JSON Lines"

_BATCH_ITEMS = 60_000
"""Seats and actions: about 3,000 hands, which lock the store for some tenths of a second."""


class Importer:
    def __init__(self, store: HandStore, on_remark: Callable[[Remark], None] | None) -> None:
        self.summary = ImportSummary()
        self._store = store
        self._on_remark = on_remark
        self._waiting: list[tuple[str, int, Hand]] = []
        self._items = 0

    def read_paths(self, paths: Iterable[Path]) -> Iterator[float]:
        """Yields the share that is done. Call `flush` afterwards, or to stop early."""
        sizes = {path: _size(path) for path in files_under(paths)}
        total, done = sum(sizes.values()) or 1, 0
        for path, size in sizes.items():
            for read in self.read_file(path):
                yield (done + min(read, size)) / total
            done += size

    def read_file(self, path: Path) -> Iterator[int]:
        """Yields about how many of its bytes have been read."""
        for source in sources(path):
            if source.file is None:
                self.remark(Verdict.FAILED, source.name, None, source.trouble)
                continue
            try:
                yield from self._read(source)
            except READ_ERRORS as error:
                self.remark(Verdict.FAILED, source.name, None, cause_of(error))

    def take(self, file: str, readings: Iterable[Reading]) -> None:
        for line, hand, other_game, refusal in readings:
            if hand:
                self._waiting.append((file, line, hand))
                self._items += 1 + len(hand.seats) + len(hand.actions)
            elif refusal:
                self.remark(Verdict.REFUSED, file, line, refusal)
            else:
                self.remark(Verdict.SKIPPED, file, line, other_game or "another game")
        if self._items >= _BATCH_ITEMS:
            self.flush()

    def flush(self) -> None:
        waiting, self._waiting, self._items = self._waiting, [], 0
        outcomes = self._store.add_all(hand for _, _, hand in waiting) if waiting else []
        for (file, line, hand), outcome in zip(waiting, outcomes, strict=True):
            if outcome is Outcome.DUPLICATE:
                self.summary.duplicate += 1
            elif hand.status is Status.VERIFIED:
                self.summary.stored += 1
            else:
                self.remark(Verdict.PARTIAL, file, line, " ".join(hand.problems))

    def remark(self, verdict: Verdict, file: str, line: int | None, cause: str) -> None:
        remark = Remark(verdict, _encodable(file), line, _encodable(cause))
        setattr(self.summary, verdict, getattr(self.summary, verdict) + 1)
        if len(self.summary.remarks) < KEPT_REMARKS:
            self.summary.remarks.append(remark)
        if self._on_remark:
            self._on_remark(remark)

    def _read(self, source: Source) -> Iterator[int]:
        assert source.file is not None
        reader = HistoryReader(block := source.file.read(BLOCK))
        if not reader.recognised:
            self.remark(Verdict.IGNORED, source.name, None, NOT_A_HISTORY if block else "empty")
            return
        self.summary.files += 1
        while block:
            self.take(source.name, reader.feed(block))
            yield source.progress()
            block = source.file.read(BLOCK)
        self.take(source.name, reader.finish())


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:  # reading it will say why
        return 0


def _encodable(text: str) -> str:
    """A file's name may hold bytes that are not text."""
    return text.encode(errors="replace").decode()
