"""What a verified hand says of the readings behind it, so that glyphs can be learned from them."""

from typing import NamedTuple

from pipeline.reducer.observe.timeline import Run
from pipeline.reducer.observe.view import is_face
from pipeline.reducer.prove.proof import Proof


class ConfirmedReading(NamedTuple):
    field: str
    value: str
    seq: int
    """The frame at which the reading appeared."""
    confirmed: bool
    """False if the rules overruled it. A name or a card is confirmed by its agreement alone."""


def testimony(proof: Proof) -> tuple[ConfirmedReading, ...]:
    timeline = proof.timeline
    players = {str(player.seat) for player in proof.best.end.betting.players}
    found = []
    for field in timeline.fields():
        seat, _, name = field.rpartition(".")
        runs = [run for run in timeline.runs(field) if run.value and run.fresh and run.steady]
        # Nothing checks a stack that never moves.
        if (seat and seat not in players) or (name == "stack" and len(runs) < 2):
            continue
        for run in runs:
            assert run.value is not None
            confirmed = (
                True if name == "name" or is_face(run.value) else _verdict(proof, field, run)
            )
            if confirmed is not None:
                seq = timeline.snapshots[run.snapshots.start].moment.seq
                found.append(ConfirmedReading(field, run.value, seq, confirmed))
    return tuple(found)


def _verdict(proof: Proof, field: str, run: Run) -> bool | None:
    """None where the rules leave room, as they do for a raked pot, or have nothing to say."""
    if not (count := proof.scale.read(run.value) if field in proof.best.end.bounds else None):
        return None
    allowed = [proof.best.positions[at].bounds[field] for at in run.snapshots]
    if any(count.least <= least == most <= count.most for least, most in allowed):
        return True
    return False if all(proof.is_wrong(at, field) for at in run.snapshots) else None
