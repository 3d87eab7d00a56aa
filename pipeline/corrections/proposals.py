"""A person's corrections of the readings of a hand, which is then judged again. No I/O.

The readings are kept as they were made, and the corrections are laid over them each time, so any
one of them can be undone.
"""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

from msgspec.structs import replace

from glyphs.errors import RailbirdError
from glyphs.learning.packing import pack
from glyphs.learning.samples import Script
from glyphs.profile.spec import Profile
from glyphs.values.amounts import parse_amount
from glyphs.values.field import Field, Role, parse_field
from pipeline.client import table_config
from pipeline.corrections.evidence import Correction, Kept
from pipeline.corrections.field_history import FieldHistory
from pipeline.formats.values import UnreadableError, read_cards, read_name
from pipeline.messages import FieldBatch, FieldEvent, Sight
from pipeline.poker.dedupe.identity import with_id
from pipeline.poker.problems import Problem
from pipeline.poker.records import Hand
from pipeline.reducer.doubt import Doubt
from pipeline.reducer.emit.evidence import Evidence, text_after
from pipeline.reducer.emit.records import unproved
from pipeline.reducer.observe.screen import BACK
from pipeline.reducer.prove.wording import describe_field
from pipeline.reducer.table import Output, judge_again

CHOICES = {
    Role.LABEL: ("fold", "check", "call", "bet", "raise", "all_in", "winner", "post", "other"),
    Role.MARKER: ("button", "small_blind", "big_blind"),
    Role.OWN_CARDS: ("solid", "faded"),
}


class Proposal(NamedTuple):
    corrections: tuple[Correction, ...]
    """The hand's, with the new one last."""
    objection: str | None
    """Why the frame seems to show something else."""


class Judged(NamedTuple):
    hand: Hand
    doubt_seq: int
    sound: list[Correction]
    """The corrections that glyphs may be learned from."""


def value_of(field: Field, typed: str) -> str:
    """What a reader should have reported of a field that shows this text."""
    role, text = field.role, typed.strip()
    if not text:
        return ""
    try:
        if role in CHOICES:
            if (word := text.lower().replace(" ", "_")) in CHOICES[role]:
                return word
            expected = f"one of {', '.join(CHOICES[role])}"
        elif role in (Role.CARD, Role.BOARD):
            if len(cards := (BACK,) if text.lower() == BACK else read_cards(text)) == 1:
                return cards[0]
            expected = "a card such as Td, or back"
        elif role in (Role.GAME, Role.HAND):
            if text.isascii() and text.isdecimal():
                return text
            expected = "digits"
        elif role in (Role.NAME, Role.STAKES, Role.CURRENCY):
            return read_name(text)
        elif amount := parse_amount(text):
            return str(amount)
        else:
            expected = "an amount such as $1,420"
    except UnreadableError as error:
        raise RailbirdError(str(error)) from error
    raise RailbirdError(f"{describe_field(field)} must be {expected}, not {text!r}")


def propose(kept: Kept, profile: Profile, name: str, seq: int, text: str) -> Proposal:
    """The new correction replaces an earlier one of the same reading."""
    if not (field := next((one for one in profile.fields if str(one) == name), None)):
        raise RailbirdError(f"this table has no field {name!r}")
    others = tuple(c for c in kept.corrections if not _is_about(c, kept.readings, name, seq))
    value = value_of(field, text)
    history = FieldHistory(kept, profile, readings_with(kept, others), field)
    was = history.reading(seq)
    if value == was:
        remedy = "undo its correction" if others != kept.corrections else "nothing would change"
        raise RailbirdError(f"{describe_field(field)} was read so in this frame: {remedy}")
    sample = history.sample(seq, value, text.strip())
    packed = pack(sample) if sample else b""
    tries = [Correction(name, seq, value, was, span, packed) for span in history.spans(seq, value)]
    # A card applies from no earlier than the play needs it.
    new = next((one for one in tries if _verifies(kept, profile, (*others, one))), tries[0])
    corrections, objection = (*others, new), history.objection(seq, value)
    # The rules can prove an amount, and only a person can spell a name.
    if objection and value and (Script.of(field.role) is Script.AMOUNTS or field.role is Role.NAME):
        is_sound = new in judged(replace(kept, corrections=corrections), profile).sound
        objection = None if is_sound else objection
    return Proposal(corrections, objection)


def judged(kept: Kept, profile: Profile) -> Judged:
    """The hand with its corrections, of which it has one or more."""
    assert kept.uncorrected
    output = _judged(kept, profile, kept.corrections)
    hand, evidence = output.record, output.evidence
    assert isinstance(hand, Hand)
    notes = (*kept.uncorrected.corrections, *map(describe, kept.corrections))
    hand = with_id(replace(hand, corrections=tuple(dict.fromkeys(notes))))
    proved = {(reading.field, reading.value) for reading in output.confirmed if reading.confirmed}
    sound = [
        correction
        for correction in kept.corrections
        if Script.of(parse_field(correction.field).role) is Script.WORDS
        or (correction.field, correction.value) in proved
    ]
    return Judged(hand, evidence.doubt_seq if evidence else kept.corrections[-1].seq, sound)


def withdrawn(hand: Hand) -> Hand:
    """A corrected hand that cannot be judged again, as no longer proved."""
    sentence = "A correction was withdrawn after the hand's frames had gone."
    return unproved(hand, Doubt(Problem.OUT_OF_SIGHT, sentence))


def describe(correction: Correction) -> str:
    was, now = (
        "unreadable" if value is None else value or "blank"
        for value in (correction.was, correction.value)
    )
    return (
        f"A person corrected {describe_field(parse_field(correction.field))} from {was} to {now}."
    )


def readings_with(kept: Kept, corrections: Iterable[Correction]) -> Evidence:
    readings = kept.readings
    for correction in corrections:
        readings = replace(readings, batches=_batches_with(readings, correction))
    return readings


def _verifies(kept: Kept, profile: Profile, corrections: Sequence[Correction]) -> bool:
    try:
        return _judged(kept, profile, corrections).evidence is None
    except RailbirdError:
        return False


def _is_about(correction: Correction, readings: Evidence, field: str, seq: int) -> bool:
    screen = reduce(text_after, (b for b in readings.batches if b.seq <= seq), readings.before)
    is_same_reading = (field, screen.get(field)) == (correction.field, correction.was)
    return is_same_reading and _covers(correction, seq)


def _covers(correction: Correction, seq: int) -> bool:
    start, stop = correction.span
    return start.seq <= seq and (stop is None or seq < stop.seq)


def _batches_with(readings: Evidence, correction: Correction) -> list[FieldBatch]:
    field, ends = correction.field, {moment.seq: moment for moment in correction.span if moment}
    # A picture can change in a frame in which no reading did.
    silent = ends.keys() - {batch.seq for batch in readings.batches}
    every = [*readings.batches, *(FieldBatch(*ends[seq]) for seq in silent)]
    batches, screen = [], readings.before
    for batch in sorted(every, key=lambda batch: batch.seq):
        screen = text_after(screen, batch)
        events = tuple(event for event in batch.events if event.field != field)
        is_stated = batch.seq in ends or events != batch.events
        if batch.sight is Sight.VISIBLE and is_stated and field in screen:
            if _covers(correction, batch.seq) and screen[field] == correction.was:
                batch = replace(batch, events=(*events, FieldEvent(field, correction.value)))
            elif events == batch.events:
                batch = replace(batch, events=(*events, FieldEvent(field, screen[field])))
        batches.append(batch)
    return batches


def _judged(kept: Kept, profile: Profile, corrections: Sequence[Correction]) -> Output:
    assert kept.key
    checked = {parse_field(correction.field) for correction in corrections}
    config = table_config(kept.key.table, profile)
    verdicts = judge_again(readings_with(kept, corrections), config, checked)
    if len(verdicts) != 1:
        raise RailbirdError(f"with that reading, these frames show {len(verdicts)} hands, not one")
    return verdicts[0]
