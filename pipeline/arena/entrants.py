"""The strategies that can take a seat."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from glyphs.errors import RailbirdError
from pipeline.models.evaluation import Evaluation
from pipeline.models.juari import JuariReader
from pipeline.models.poki import PokiReader
from pipeline.models.reader import Reader
from pipeline.models.strategies import Triple, juari_by_rules, juari_by_softmax, poki
from pipeline.odds.cards import quoted


class Entrant(NamedTuple):
    name: str
    choose: Callable[[Evaluation], Triple]
    model: type[Reader] = JuariReader
    """The baselines never ask theirs anything."""


def _always_call(_: Evaluation) -> Triple:
    return Triple(0, 1, 0)


def _always_raise(evaluation: Evaluation) -> Triple:
    return Triple(0, 0, 1) if evaluation.spot.situation.may_raise else Triple(0, 1, 0)


def _at_random(evaluation: Evaluation) -> Triple:
    """Any legal move, except to fold when a check is free."""
    at = evaluation.spot.situation
    moves = (at.price > 0, True, at.may_raise)
    return Triple(*[possible / sum(moves) for possible in moves])


ENTRANTS = {
    entrant.name: entrant
    for entrant in (
        Entrant("poki", poki, PokiReader),
        Entrant("juari-rules", juari_by_rules),
        Entrant("juari-softmax", juari_by_softmax),
        Entrant("call", _always_call),
        Entrant("raise", _always_raise),
        Entrant("random", _at_random),
    )
}


def entrants(names: Sequence[str]) -> list[Entrant]:
    chosen = []
    for name in names:
        if not (entrant := ENTRANTS.get(name.strip().lower())):
            raise RailbirdError(f"no strategy is called {quoted(name)}; try {', '.join(ENTRANTS)}")
        if entrant in chosen:
            raise RailbirdError(f"{entrant.name} is named twice")
        chosen.append(entrant)
    if len(chosen) < 2:
        raise RailbirdError(f"the arena needs at least two of {', '.join(ENTRANTS)}")
    return chosen
