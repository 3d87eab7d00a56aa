"""What is kept of a hand so that it can be explained, and judged again."""

from msgspec import Struct

from pipeline.messages import FieldBatch
from pipeline.reducer.observe.timeline import Moment, Screen
from pipeline.reducer.previous_hands import Past


class Evidence(Struct, frozen=True):
    before: Screen
    batches: list[FieldBatch]
    end: Moment
    doubt_seq: int
    past: Past = Past()
    hidden: tuple[int, ...] = ()
    """The seats that may have been dealt in, by what came before and after these frames."""
