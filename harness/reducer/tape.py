"""A table's field events, played again into the reducer with something going wrong on the way."""

import random
from bisect import bisect_left
from itertools import accumulate
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from harness import samples
from harness.reducer import cash, screens
from harness.reducer.falsehoods import falsehoods
from pipeline.client import table_config
from pipeline.messages import FieldBatch, FieldEvent, Sight
from pipeline.poker.dedupe.identity import same_hand
from pipeline.poker.records import Hand, Status
from pipeline.reducer.config import TableConfig
from pipeline.reducer.emit.evidence import parse_screen, text_after
from pipeline.reducer.observe.screen import number_of
from pipeline.reducer.table import Reducer, ReducerState

_FITFUL = ("shed", "starved")
FAULTS = ("lost", "covered", "frozen", "restarted", "slept", "edited", "looped", *_FITFUL)
_HOUR_MS = 3_600_000


class Overlay(NamedTuple):
    """For a time, some fields read otherwise, while frames keep coming as usual."""

    start_ms: int
    stop_ms: int
    fields: dict


class Tape:
    """A recording's batches, and the reducer's state before each.

    A fault sets in before the batch at `cut`, and is over by the one at `resume`.
    """

    def __init__(self, batches, scribe, truths):
        self.batches = [batch for batch in batches if batch.sight is not Sight.CLOSED]
        self.screens = list(accumulate(self.batches, text_after, initial={}))[1:]
        self.times = [batch.time_ms for batch in self.batches]
        self.truths, self._scribe = truths, scribe
        self._states, self._hands, reducer = [], [], Reducer(scribe)
        for index, batch in enumerate([*self.batches, _closing(self.batches[-1])]):
            self._states.append(msgspec.msgpack.encode(reducer.state))
            self._hands += [(index, hand) for hand in _hands(reducer, [batch])]

    @property
    def verified(self):
        """How many hands are verified with no fault, and how many there are."""
        return sum(hand.status is Status.VERIFIED for _, hand in self._hands), len(self.truths)

    def any_place(self, rng):
        """Gaps of a frame, of a street and of several hands are about equally likely."""
        cut = rng.randrange(1, len(self.batches) - 1)
        longest = 4 * len(self.batches) / max(1, len(self._hands))
        return cut, min(len(self.batches) - 1, cut + int(longest ** rng.random()))

    def play(self, fault, cut, resume):
        """The hands from the start until the second after the fault."""
        reducer, hands = self._before(cut)
        last, first = self.batches[cut - 1], self.batches[resume]
        known, seq, time_ms = self.screens[cut - 1], last.seq + 1, first.time_ms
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
                    known, seq = self.screens[stop - 1], seen[-1].seq + 1
                if fault == "shed":
                    known, seq = {}, first.seq
                    hands += _hands(reducer, [_missed(first)])
            case "restarted":
                hands += _hands(reducer, [_closing(last)])
                known, reducer = {}, Reducer(self._scribe)
            case "slept":  # and the game did too
                resume, time_ms = cut, self.batches[cut].time_ms + _HOUR_MS
            case "edited":  # a video goes on from another place, later or earlier
                time_ms = self.batches[cut].time_ms
            case "looped":
                hands, resume, time_ms = [], 0, self.batches[cut].time_ms
        later = _hands(reducer, self._tail(resume, known, seq, time_ms))
        if fault == "restarted":  # each agent tells of its part of a hand, and the store joins them
            hands = [hand for hand in hands if not any(same_hand(hand, new) for new in later)]
        return hands + later

    def errors(self, fault, cut, resume):
        """What is false in the verified hands, and which hands came out twice."""
        once = fault != "looped" and resume >= cut
        return falsehoods(self.truths, self.play(fault, cut, resume), once)

    def play_with(self, overlay):
        """The hands from the start until the second after the overlay."""
        cut, resume = (bisect_left(self.times, ms) for ms in overlay[:2])
        reducer, hands = self._before(cut)
        known, sent = self.screens[cut - 1] if cut else {}, []
        last = self.batches[cut - 1] if cut else replace(self.batches[0], seq=0)
        ends = [ms for ms in overlay[:2] if self.times[0] < ms < self.times[-1]]
        for time_ms in sorted({*ends, *self.times[cut:resume]}):
            at = bisect_left(self.times, time_ms + 1) - 1
            screen = self.screens[at]
            if screen and time_ms < overlay.stop_ms:
                screen = screen | overlay.fields
            # Frames that changed no field are numbered too.
            frames = self.batches[at].seq - self.batches[at - 1].seq if at else 1
            seq = last.seq + (frames if self.times[at] == time_ms else 1)
            last = FieldBatch(seq, time_ms, _news(known, screen), self.batches[at].sight)
            known = screen
            sent.append(last)
        resume = bisect_left(self.times, last.time_ms + 1)
        if resume == len(self.batches):
            return hands + _hands(reducer, [*sent, _closing(last)])
        return hands + _hands(
            reducer, sent + self._tail(resume, known, last.seq + 1, self.times[resume])
        )

    def _before(self, cut):
        state = msgspec.msgpack.decode(self._states[cut], type=ReducerState)
        return Reducer(self._scribe, state), [hand for index, hand in self._hands if index < cut]

    def _tail(self, resume, known, seq, time_ms):
        ends = sorted({index + 1 for index, _ in self._hands if index >= resume})
        tail = self._retold(resume, ends[1] if len(ends) > 1 else None, known, seq, time_ms)
        return [*tail, _closing(tail[-1])]

    def _retold(self, start, stop, known, seq, time_ms):
        first = replace(self.batches[start], events=_news(known, self.screens[start]))
        return [
            replace(b, seq=b.seq - first.seq + seq, time_ms=b.time_ms - first.time_ms + time_ms)
            for b in (first, *self.batches[start + 1 : stop])
        ]


def filmed(frames, truths):
    """From the frames that an agent sent."""
    batches = list(samples.batches(frames))
    return Tape(batches, table_config(batches[0].table, samples.POKERTH), truths)


def logged(truths):
    """Hands in the form of PokerTH's log, shown as PokerTH shows them."""
    batches = cash.numbered(screens.batches(screens.Film(truths).frames))
    return Tape(batches, TableConfig("Site", "table", (), screens.RULES), truths)


def practised(hands, look):
    batches = cash.numbered(cash.batches(cash.film(hands, look)))
    return Tape(batches, TableConfig("Site", "table", (), cash.RULES, None, cash.DISPLAY), hands)


def _news(known, screen):
    """What the OCR stage would tell of a screen, given what it last told."""
    known = known if number_of(parse_screen(known)) == number_of(parse_screen(screen)) else {}
    return tuple(FieldEvent(f, v) for f, v in screen.items() if f not in known or known[f] != v)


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
