"""What is kept of a hand so that it can be explained, and judged again."""

from msgspec import Struct

from pipeline.reducer.past import Past
from pipeline.reducer.timeline import Moment, Screen
from pipeline.streams.messages import FieldBatch


class Evidence(Struct, frozen=True):
    before: Screen
    batches: list[FieldBatch]
    end: Moment
    doubt_seq: int
    past: Past = Past()
    hidden: tuple[int, ...] = ()
    """The seats that may have been dealt in, by what came before and after these frames."""
