"""What a verified hand says of the readings behind it, so that glyphs can be learned from them."""

from typing import NamedTuple

from pipeline.reducer.proof import Proof
from pipeline.reducer.view import is_face

_AMOUNTS = frozenset(("stack", "bet", "pot", "bets", "total"))


class Testimony(NamedTuple):
    field: str
    value: str
    seq: int
    """The frame at which the reading appeared."""
    confirmed: bool
    """False if the rules overruled it. A name or a card is confirmed by its agreement alone."""


def testimony(proof: Proof) -> tuple[Testimony, ...]:
    timeline, course = proof.timeline, proof.best
    players = {str(player.seat) for player in course.end.betting.players}
    found = []
    for field in timeline.fields():
        seat, _, name = field.rpartition(".")
        for run in timeline.runs(field) if not seat or seat in players else ():
            if not (run.value and run.fresh and run.steady):
                continue
            if name in _AMOUNTS:
                confirmed = any(not proof.is_wrong(at, field) for at in run.snapshots)
            elif name == "name" or is_face(run.value):
                confirmed = True
            else:
                continue
            seq = timeline.snapshots[run.snapshots.start].moment.seq
            found.append(Testimony(field, run.value, seq, confirmed))
    return tuple(found)
