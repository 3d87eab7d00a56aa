"""Jensen's network: what the cards that an opponent changes say about the opponent's hand.

OH0, OH1 and OH2 are that hand when dealt and after each change, FC and SC the numbers of cards
changed, and MH my own hand.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from glyphs.errors import RailbirdError
from pipeline.odds.evaluator import Floats
from pipeline.three_card_draw import derived, jensen
from pipeline.three_card_draw.bayes import Network, Variable
from pipeline.three_card_draw.rules import MOST_CHANGED, HandClass, Prospect, Tables, changes


@dataclass(frozen=True, slots=True)
class DrawOdds:
    p_best: float
    """The chance that my hand is the better one. Equal classes count half."""
    opponent: dict[HandClass, float]
    """The chance of each class for the opponent's last hand."""


def odds(
    first: int | None, second: int | None, mine: HandClass | None, tables: Tables = Tables.JENSEN
) -> DrawOdds:
    """Infer from the numbers of cards that the opponent changed. None is for what is not known."""
    for name, count, most in zip(("first", "second"), (first, second), MOST_CHANGED, strict=True):
        if count is not None and not 0 <= count <= most:
            raise RailbirdError(f"the {name} change is of 0 to {most} cards, not {count}")
    given = {"FC": first, "SC": second, "MH": mine}
    evidence = {name: str(state) for name, state in given.items() if state is not None}
    best, opponent = (network(tables).posterior(name, evidence) for name in ("Besthand", "OH2"))
    if best is None or opponent is None:
        reason = (
            "whoever keeps all three cards has a flush or better, and keeps it"
            if first == 0
            else "whoever keeps two cards has two that are worth keeping again"
        )
        raise RailbirdError(
            f"impossible evidence: the strategy never changes {first} and then {second}; {reason}"
        )
    return DrawOdds(best["mine"], {kind: opponent[kind] for kind in HandClass})


def is_possible(first: int, second: int, tables: Tables) -> bool:
    return network(tables).posterior("OH2", {"FC": str(first), "SC": str(second)}) is not None


@cache
def network(tables: Tables) -> Network:
    first, second = _strategy(0), _strategy(1)
    last_parents: tuple[str, ...] = ("OH1", "SC")
    if tables is Tables.JENSEN:
        dealt = jensen.DEALT
        pat = len(jensen.AFTER_FIRST_CHANGE)
        middle = np.vstack([jensen.AFTER_FIRST_CHANGE, np.eye(len(Prospect))[pat:]])
        last = np.vstack(
            [jensen.AFTER_SECOND_CHANGE, np.eye(len(HandClass))[pat - len(Prospect) :]]
        )
    else:
        joint = derived.outcomes()
        dealt, middle = joint.sum((1, 2)), joint.sum(2)
        # Which cards were kept matters to the last hand, and the first change tells of that.
        last, last_parents = np.einsum("df,dml->fml", first, joint), ("FC", *last_parents)
    places = np.arange(len(HandClass))
    mine = (np.sign(places - places[:, None]) + 1) / 2
    prospects, classes = tuple(map(str, Prospect)), tuple(map(str, HandClass))
    return Network(
        f"three_card_draw_{tables}",
        Variable("OH0", prospects, (), _normalised(dealt)),
        Variable("FC", _counts(first), ("OH0",), first),
        Variable("OH1", prospects, ("OH0", "FC"), _for_any_change(middle, first)),
        Variable("SC", _counts(second), ("OH1",), second),
        Variable("OH2", classes, last_parents, _for_any_change(last, second)),
        Variable("MH", classes, (), _normalised(np.ones(len(classes)))),
        Variable("Besthand", ("mine", "opponent"), ("OH2", "MH"), np.stack([mine, 1 - mine], -1)),
    )


def _strategy(round_index: int) -> Floats:
    return np.eye(MOST_CHANGED[round_index] + 1)[[changes(one, round_index) for one in Prospect]]


def _counts(strategy: Floats) -> tuple[str, ...]:
    return tuple(map(str, range(strategy.shape[1])))


def _for_any_change(rows: Floats, strategy: Floats) -> Floats:
    """A prospect has one change. The rows for the others are never used, but a table needs them."""
    return _normalised(rows[..., None, :] * strategy[..., None])


def _normalised(rows: Floats) -> Floats:
    filled = np.where(rows.any(-1, keepdims=True), rows, 1.0)
    normalised: Floats = filled / filled.sum(-1, keepdims=True)
    return normalised
