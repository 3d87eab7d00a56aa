"""A store for the arena's hands alone, so that they never mix with real ones."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import func, select

from glyphs.errors import RailbirdError
from pipeline.arena.table import TAG
from pipeline.poker.records import Hand
from pipeline.store import schema
from pipeline.store.database import reading
from pipeline.store.hands import HandStore

_BATCH = 500  # hands in a transaction


@contextmanager
def keeping(path: Path, real_store: Path) -> Iterator[Callable[[Iterable[Hand]], None]]:
    path = path.expanduser().resolve()
    refusal = "arena hands are kept apart from real ones, so give another file"
    if path == real_store.resolve():
        raise RailbirdError(f"{path} is Railbird's own store; {refusal}")
    with HandStore(path) as store:
        with reading(store.engine) as connection:
            ours = connection.scalar(select(func.count()).where(schema.tags.c.tag == TAG))
        if ours != sum(store.counts().values()):
            raise RailbirdError(f"{path} holds other hands; {refusal}")
        waiting: list[Hand] = []

        def keep(hands: Iterable[Hand]) -> None:
            waiting.extend(hands)
            if len(waiting) >= _BATCH:
                store.add_all(waiting)
                waiting.clear()

        yield keep
        if waiting:
            store.add_all(waiting)
