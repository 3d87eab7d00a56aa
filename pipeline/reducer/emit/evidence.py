"""What is kept of a hand so that it can be explained, and judged again."""

from msgspec import Struct

from glyphs.values.field import format_value, parse_field, parse_value
from pipeline.messages import FieldBatch, Sight
from pipeline.reducer.observe.screen import Screen
from pipeline.reducer.observe.timeline import Moment
from pipeline.reducer.prove.previous_hands import PreviousHands

TextScreen = dict[str, str | None]
"""A screen as text, the way that messages, kept frames and the API write it."""


def text_after(screen: TextScreen, batch: FieldBatch) -> TextScreen:
    is_visible = batch.sight is Sight.VISIBLE
    return screen | {event.field: event.value for event in batch.events} if is_visible else {}


def format_screen(screen: Screen) -> TextScreen:
    return {str(field): format_value(value) for field, value in screen.items()}


def parse_screen(screen: TextScreen) -> Screen:
    pairs = ((parse_field(name), text) for name, text in screen.items())
    return {field: parse_value(field, text) for field, text in pairs}


class Evidence(Struct, frozen=True):
    before: TextScreen
    batches: list[FieldBatch]
    end: Moment
    doubt_seq: int
    previous: PreviousHands = PreviousHands()
    hidden: tuple[int, ...] = ()
    """The seats that may have been dealt in, by what came before and after these frames."""
    suspects: tuple[str, ...] = ()
    """The fields that may have been misread, the likeliest first."""
