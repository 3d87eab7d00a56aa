"""What can befall a table's field events between the screen and the reducer."""

import json
import random
from collections import Counter
from itertools import accumulate

import msgspec
from msgspec.structs import replace

from pipeline.client import scribe_for
from pipeline.ocr import FrameReader
from pipeline.poker.identity import same_hand
from pipeline.poker.records import Hand, Status, to_json
from pipeline.reducer.scribe import Scribe
from pipeline.reducer.table import Reducer, ReducerState
from pipeline.reducer.timeline import after
from pipeline.reducer.view import number_of
from pipeline.streams.messages import FieldBatch, FieldEvent, Sight
from tests.pokerth import truth as log
from tests.practice.readback import differences
from tests.reducer import cash

_FITFUL = ("shed", "starved")
FAULTS = ("lost", "covered", "frozen", "restarted", "slept", "edited", "looped", *_FITFUL)
_HOUR_MS = 3_600_000


class Tape:
    """A recording's batches, and the reducer's state before each, to play faults from.

    A fault sets in before the batch at `cut`, and is over by the one at `resume`.
    """

    def __init__(self, batches, scribe, truths):
        self.batches = [batch for batch in batches if batch.sight is not Sight.CLOSED]
        self._scribe, self._truths = scribe, truths
        self._screens = list(accumulate(self.batches, after, initial={}))[1:]
        self._states, self._hands, reducer = [], [], Reducer(scribe)
        for index, batch in enumerate(self.batches):
            self._states.append(msgspec.msgpack.encode(reducer.state))
            self._hands += [(index, hand) for hand in _hands(reducer, [batch])]

    @property
    def verified(self):
        """How many hands are verified with no fault, and how many there are."""
        return sum(hand.status is Status.VERIFIED for _, hand in self._hands), len(self._truths)

    def any_place(self, rng):
        """Gaps of a frame, of a street and of several hands are about equally likely."""
        cut = rng.randrange(1, len(self.batches) - 1)
        longest = 4 * len(self.batches) / max(1, len(self._hands))
        return cut, min(len(self.batches) - 1, cut + int(longest ** rng.random()))

    def play(self, fault, cut, resume):
        """The hands from the start until the second after the fault."""
        reducer = Reducer(
            self._scribe, msgspec.msgpack.decode(self._states[cut], type=ReducerState)
        )
        hands = [hand for index, hand in self._hands if index < cut]
        last, first = self.batches[cut - 1], self.batches[resume]
        known, seq, time_ms = self._screens[cut - 1], last.seq + 1, first.time_ms
        match fault:
            case "lost":
                known, seq = {}, first.seq
                hands += _hands(reducer, [_missed(first)])
            case "covered":
                hidden = FieldBatch(seq, self.batches[cut].time_ms, sight=Sight.COVERED)
                hands += _hands(reducer, [hidden])
                known, seq = {}, seq + 1
            case "frozen":  # the agent stood still, so only the time tells of a loss
                pass
            case "shed" | "starved":  # glimpses get through; an agent that starves numbers them on
                for start, stop in _glimpses(cut, resume):
                    if fault == "shed":
                        known, seq = {}, self.batches[start].seq
                        hands += _hands(reducer, [_missed(self.batches[start])])
                    seen = self._retold(start, stop, known, seq, self.batches[start].time_ms)
                    hands += _hands(reducer, seen)
                    known, seq = self._screens[stop - 1], seen[-1].seq + 1
                if fault == "shed":
                    known, seq = {}, first.seq
                    hands += _hands(reducer, [_missed(first)])
            case "restarted":
                hands += _hands(reducer, [_closing(last)])
                known, reducer = {}, Reducer(self._scribe)
            case "slept":  # and the game did too
                resume, time_ms = cut, self.batches[cut].time_ms + _HOUR_MS
            case "edited":  # a piece is cut out of a video
                time_ms = self.batches[cut].time_ms
            case "looped":
                hands, resume, time_ms = [], 0, self.batches[cut].time_ms
        later = _hands(reducer, self._tail(resume, known, seq, time_ms))
        if fault == "restarted":  # each agent tells of its part of a hand, and the store joins them
            hands = [hand for hand in hands if not any(same_hand(hand, new) for new in later)]
        return hands + later

    def errors(self, fault, cut, resume):
        """What is false in the verified hands, and which hands came out twice."""
        hands, once = self.play(fault, cut, resume), fault != "looped"
        numbers = Counter(hand.hand_id for hand in hands if hand.hand_id and once)
        repeats = [f"{number}: twice" for number, count in numbers.items() if count > 1]
        verified = [hand for hand in hands if hand.status is Status.VERIFIED]
        if self._scribe.rules.cash:
            return repeats + _practice_errors(self._truths, verified, once)
        return repeats + _logged_errors(self._truths, verified)

    def _tail(self, resume, known, seq, time_ms):
        ends = [index + 1 for index, _ in self._hands if index >= resume]
        tail = self._retold(resume, ends[1] if len(ends) > 1 else None, known, seq, time_ms)
        return [*tail, _closing(tail[-1])]

    def _retold(self, start, stop, known, seq, time_ms):
        """The first frame is told as the OCR stage would, given what it last told."""
        first, screen = self.batches[start], self._screens[start]
        known = known if number_of(known) == number_of(screen) else {}
        news = (FieldEvent(f, v) for f, v in screen.items() if f not in known or known[f] != v)
        return [
            replace(b, seq=b.seq - first.seq + seq, time_ms=b.time_ms - first.time_ms + time_ms)
            for b in (replace(first, events=tuple(news)), *self.batches[start + 1 : stop])
        ]


def filmed(frames, truths):
    """From the frames that an agent sent."""
    reader = FrameReader()
    batches = [batch for frame in frames for batch in reader.feed(frame)]
    return Tape(batches, scribe_for(batches[0].table), truths)


def practised(hands, look):
    batches = cash.numbered(cash.batches(cash.film(hands, look)))
    return Tape(batches, Scribe("Site", "table", (), cash.RULES, None, cash.DISPLAY), hands)


def _logged_errors(truths, hands):
    """What is false in hands that PokerTH logged. A name that is unknown is not false."""
    played, errors = {log.hand_id(truth): truth for truth in truths}, []
    for hand in hands:
        unknown = [f"name {seat.seat}" for seat in hand.seats if seat.name is None]
        truth = played.get(hand.hand_id)
        found = log.differences(truth, json.loads(to_json(hand))) if truth else ["number"]
        errors += [f"{hand.hand_id}: {error}" for error in found if error not in unknown]
    return errors


def _practice_errors(truths, hands, once):
    """The table may show no number, so a hand is held against the truth that is most like it."""
    errors, left = [], list(truths)
    for hand in hands:
        truth = min(left, key=lambda truth: len(_untrue(truth, hand)))
        errors += [f"{truth.hand_id}: {error}" for error in _untrue(truth, hand)]
        if once:
            left.remove(truth)
    return errors


def _untrue(truth, hand):
    unnamed = {seat.seat for seat in hand.seats if seat.name is None}
    seats = tuple(replace(s, name=None) if s.seat in unnamed else s for s in truth.seats)
    misnumbered = hand.hand_id not in (None, truth.hand_id)
    truth = replace(truth, seats=seats, button=hand.button and truth.button)  # unknown is not false
    return differences(truth, hand) + [hand.hand_id] * misnumbered


def _hands(reducer, batches):
    outputs = (output for batch in batches for output in reducer.feed(batch))
    return [output.record for output in outputs if isinstance(output.record, Hand)]


def _glimpses(start, end):
    """Short runs of batches with short gaps between."""
    rng = random.Random(start * end)
    most_lost, most_seen = rng.choice([2, 6, 20]), rng.choice([1, 4, 15])
    while (start := start + rng.randint(1, most_lost)) < end - 1:
        stop = min(end - 1, start + rng.randint(1, most_seen))
        yield start, stop
        start = stop


def _missed(next_seen):
    return FieldBatch(next_seen.seq, next_seen.time_ms, sight=Sight.MISSED)


def _closing(last):
    return FieldBatch(last.seq + 1, last.time_ms, sight=Sight.CLOSED)
