"""Poki, JuariBot and simple baselines play one another at fixed-limit, on duplicate deals.

    from railbird import arena

    for result in arena.play(["poki", "call"], deals=500):
        print(result.strategy, result.bb_per_100, result.margin)

    first = next(arena.hands(["poki", "juari-rules", "random"]))

The same seed plays the same hands.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import count
from os import PathLike
from pathlib import Path

from glyphs.errors import RailbirdError
from pipeline.analytics.filter import Filter
from pipeline.arena.entrants import ENTRANTS
from pipeline.arena.matches import Arena, Result
from pipeline.arena.table import TAG
from pipeline.poker.records import Hand
from workers.config.settings import Settings

__all__ = ["LINEUP", "STRATEGIES", "Result", "hands", "play"]

STRATEGIES = tuple(ENTRANTS)
LINEUP = tuple(name for name in STRATEGIES if name != "raise")
"""By default. Always raising caps every round, which makes for slow and noisy matches."""
_BATCH = 500  # hands in a transaction


def play(
    strategies: Sequence[str] = LINEUP,
    deals: int = 200,
    *,
    seed: int = 0,
    heads_up: bool = True,
    ring: bool = True,
    store: str | PathLike[str] | None = None,
    on_deal: Callable[[int], bool | None] | None = None,
) -> list[Result]:
    """Play every pair heads-up and, if there are three or more, all of them in a ring.

    Args:
        store: A SQLite file in which to keep the hands. It must hold no real ones.
        on_deal: Is told how many deals have been played, and may return True to stop there.

    Raises:
        RailbirdError: If a strategy is unknown, or the store cannot be used.
    """
    if deals < 1:
        raise RailbirdError(f"the arena needs at least one deal, not {deals}")
    arena = Arena(strategies, seed, heads_up, ring)
    waiting: list[Hand] = []
    with nullcontext() if store is None else _arena_store(Path(store)) as keep:
        for played in range(1, deals + 1):
            waiting += arena.deal()
            is_last = (on_deal and on_deal(played)) or played == deals
            if is_last or len(waiting) >= _BATCH:
                if keep:
                    keep(waiting)
                waiting.clear()
            if is_last:
                break
    return arena.results()


def hands(
    strategies: Sequence[str] = LINEUP, deals: int | None = None, *, seed: int = 0
) -> Iterator[Hand]:
    """Verified hands from one table of these strategies; without `deals`, for ever.

    Each deal is an orbit of hands with the same cards. Every seat's cards are in the record.
    """
    arena = Arena(strategies, seed, heads_up=len(strategies) == 2)
    return (hand for _ in (count() if deals is None else range(deals)) for hand in arena.deal())


@contextmanager
def _arena_store(path: Path) -> Iterator[Callable[[list[Hand]], object]]:
    from pipeline.store.hands import HandStore
    from railbird._store import Store

    path = path.expanduser().resolve()
    refusal = "arena hands are kept apart from real ones, so give another file"
    if path == Settings.load().store_path.resolve():
        raise RailbirdError(f"{path} is Railbird's own store; {refusal}")
    with HandStore(path) as store:
        if Store(store).count_hands(Filter(tag=TAG)) != sum(store.counts().values()):
            raise RailbirdError(f"{path} holds other hands; {refusal}")
        yield store.add_all
