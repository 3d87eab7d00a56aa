"""What a verified hand says of the readings behind it, so that glyphs can be learned from them."""

from typing import NamedTuple

from glyphs.values.field import Field, Role
from pipeline.reducer.observe.screen import is_face
from pipeline.reducer.observe.timeline import Run
from pipeline.reducer.prove.proof import Proof


class ConfirmedReading(NamedTuple):
    field: str
    value: str
    """Both as messages write them."""
    seq: int
    """The frame at which the reading appeared."""
    confirmed: bool
    """False if the rules overruled it. A name or a card is confirmed by its agreement alone."""


def confirmed_readings(proof: Proof) -> tuple[ConfirmedReading, ...]:
    timeline = proof.timeline
    players = {0} | {player.seat for player in proof.best.end.betting.players}
    found = []
    for field in timeline.fields:
        runs = [run for run in timeline.runs(field) if run.value and run.fresh and run.steady]
        # Nothing checks a stack that never moves.
        if field.seat not in players or (field.role is Role.STACK and len(runs) < 2):
            continue
        for run in runs:
            confirmed = (
                True
                if field.role is Role.NAME or is_face(run.value)
                else _is_confirmed(proof, field, run)
            )
            if confirmed is not None:
                seq = timeline.observations[run.observations.start].moment.seq
                found.append(ConfirmedReading(str(field), str(run.value), seq, confirmed))
    return tuple(found)


def _is_confirmed(proof: Proof, field: Field, run: Run) -> bool | None:
    """None where the rules leave room, as they do for a raked pot, or have nothing to say."""
    if not (count := proof.decoder.read(run.value) if field in proof.best.end.bounds else None):
        return None
    allowed = [proof.best.nodes[at].bounds[field] for at in run.observations]
    if any(count.least <= least == most <= count.most for least, most in allowed):
        return True
    return False if all(proof.is_wrong(at, field) for at in run.observations) else None
