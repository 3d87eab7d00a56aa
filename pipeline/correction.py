"""A person's correction of one reading of a partial hand, which is then judged again. No I/O."""

from msgspec.structs import replace

from glyphs.amounts import parse_amount
from glyphs.errors import RailbirdError
from pipeline.client import scribe_for
from pipeline.evidence import Kept
from pipeline.formats.values import UnreadableError, read_cards, read_name
from pipeline.poker.identity import named
from pipeline.poker.records import Hand
from pipeline.reducer.boundary import Boundary
from pipeline.reducer.table import Episode, Evidence, Reducer, ReducerState
from pipeline.reducer.timeline import Timeline
from pipeline.reducer.view import BACK, number_of
from pipeline.reducer.wording import describe_field
from pipeline.streams.messages import FieldBatch, FieldEvent, Sight

CHOICES = {
    "label": ("fold", "check", "call", "bet", "raise", "all_in", "winner", "post", "other"),
    "marker": ("button", "small_blind", "big_blind"),
    "own_cards": ("solid", "faded"),
}
_CORRECTED = "A person corrected "


def value_of(field: str, typed: str) -> str:
    """What a reader should have reported of a field that shows this text."""
    name, text = field.rpartition(".")[2], typed.strip()
    if not text:
        return ""
    try:
        if name in CHOICES:
            if (word := text.lower().replace(" ", "_")) in CHOICES[name]:
                return word
            expected = f"one of {', '.join(CHOICES[name])}"
        elif name.startswith(("card", "board")):
            if len(cards := (BACK,) if text.lower() == BACK else read_cards(text)) == 1:
                return cards[0]
            expected = "a card such as Td, or back"
        elif name in ("game", "hand"):
            if text.isascii() and text.isdecimal():
                return text
            expected = "digits"
        elif name in ("name", "stakes", "currency"):
            return read_name(text)
        elif amount := parse_amount(text):
            return str(amount)
        else:
            expected = "an amount such as $1,420"
    except UnreadableError as error:
        raise RailbirdError(str(error)) from error
    raise RailbirdError(f"{describe_field(field)} must be {expected}, not {text!r}")


def corrected(hand: Hand, kept: Kept, field: str, seq: int, value: str) -> tuple[Hand, Kept]:
    """The value stands for as long as the reading at that frame did."""
    table = next((frame.key.table for frame in kept.frames if frame.key), None)
    if table is None:
        raise RailbirdError("this hand's frames were not kept, so it cannot be corrected")
    readings = _with_value(kept.readings, field, seq, value)
    boundary = Boundary(previous_number=number_of(readings.before))
    state = ReducerState(readings.before, Episode(before=readings.before, boundary=boundary))
    reducer, closing = (
        Reducer(scribe_for(table), state),
        FieldBatch(*readings.end, sight=Sight.CLOSED),
    )
    outputs = [output for batch in (*readings.batches, closing) for output in reducer.feed(batch)]
    verdicts = [output for output in outputs if isinstance(output.record, Hand)]
    if len(verdicts) != 1:
        raise RailbirdError(f"with that reading, these frames show {len(verdicts)} hands, not one")
    new, evidence, _ = verdicts[0]
    assert isinstance(new, Hand)
    notes = [note for note in hand.repairs if note.startswith(_CORRECTED)]
    notes.append(f"{_CORRECTED}{describe_field(field)}.")
    new = named(replace(new, repairs=(*dict.fromkeys(notes), *new.repairs)))
    doubt_seq = evidence.doubt_seq if evidence else readings.doubt_seq
    return new, replace(kept, readings=replace(readings, doubt_seq=doubt_seq))


def _with_value(readings: Evidence, field: str, seq: int, value: str) -> Evidence:
    timeline = Timeline(readings.before, readings.batches, readings.end)
    at = next((i for i, batch in enumerate(readings.batches) if batch.seq == seq), None)
    if at is None or field not in timeline.snapshots[at].screen:
        raise RailbirdError(f"frame {seq} of this hand has no field {field!r}")
    batches = list(readings.batches)
    run = timeline.run_at(field, at).snapshots
    for index in run:
        batch = batches[index]
        others = tuple(event for event in batch.events if event.field != field)
        if batch.sight is Sight.VISIBLE and (index == run.start or others != batch.events):
            batches[index] = replace(batch, events=(*others, FieldEvent(field, value)))
    return replace(readings, batches=batches)
