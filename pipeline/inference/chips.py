"""Tells whose bet an amount is, and which is the pot, by its place and how it follows stacks."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import pairwise, product
from typing import NamedTuple

from glyphs.discover.amounts import amount_in
from glyphs.discover.scene import Text
from glyphs.discover.shapes import Part
from glyphs.image.geometry import Box
from glyphs.values.field import POT, SEATS, TOTAL, Field
from pipeline.inference.seats import Ring
from pipeline.inference.tracks import Footage, Track, quantile

_LAG_MS = 1500
_AS_NEAR_MS = 150
_ENOUGH = 5  # payments, for arithmetic to overrule the look of a place
_LIKELY = 0.4
_RAKE = Decimal("0.1")

Plates = Sequence[Mapping[int, tuple[Text | None, Text | None]]]
"""For each picture, each seat's name and stack."""


class Payment(NamedTuple):
    time_ms: int
    seat: int
    chips: Decimal
    hand: int
    """How many times somebody had won by then."""


class _Rise(NamedTuple):
    since_ms: int
    time_ms: int
    by: set[Decimal]
    """From what it showed just before, or before it was last blank."""


def payments(footage: Footage, plates: Plates) -> list[Payment]:
    found, last, hand = [], dict[int, Decimal](), 0
    for time_ms, seats in zip(footage.times, plates, strict=True):
        stacks = {seat: amount_in(t.text) for seat, (_, t) in seats.items() if t and t.is_clear}
        now = {seat: stack.value for seat, stack in stacks.items() if stack}
        falls = {seat: last.get(seat, chips) - chips for seat, chips in now.items()}
        hand += any(fall < 0 for fall in falls.values())
        found += [Payment(time_ms, seat, fall, hand) for seat, fall in falls.items() if fall > 0]
        last |= now
    return found


class Chips(NamedTuple):
    boxes: dict[Field, list[Box]]
    lag_ms: int
    """By how much they trail or lead the stacks."""


def find_chips(footage: Footage, ring: Ring, plates: Plates) -> Chips:
    def is_near(one: Box, other: Box) -> bool:
        across = max(one.x - other.right, other.x - one.right)
        return across < ring.line and abs((one.middle - other.middle).imag) < 1.8 * ring.line

    taken = {text for seats in plates for plate in seats.values() for text in plate}
    texts = (t for t in footage.things(Text) if t not in taken and _may_be_chips(t))
    paid = payments(footage, plates)
    amounts = [_Amounts(track, paid) for track in footage.tracks(texts, is_near)]
    amounts = [each for each in amounts if each.lingers]

    totals = [each for each in amounts if each.is_total]
    total = max(totals, key=lambda each: (len(each.matched), each.odds(Part.TOTAL)), default=None)
    boxes = {TOTAL: [total.track.box]} if total else {}
    amounts = [each for each in amounts if each is not total]
    bettors = _bettors(amounts, ring)
    for each, seat in bettors.items():
        boxes.setdefault(SEATS[seat].bet, []).append(each.track.box)
    if pots := [each.track.box for each in amounts if each not in bettors and each.is_pot]:
        boxes[POT] = pots if len(footage.scenes) == 1 else pots[:1]
    lags = [lag for each in (*bettors, *filter(None, [total])) for lag in each.lags]
    return Chips(boxes, round(quantile(((lag, 1) for lag in lags), 0.8)))


def _may_be_chips(text: Text) -> bool:
    if text.is_clear:
        return amount_in(text.text) is not None
    return text.odds(Part.BET, Part.TOTAL, Part.POT) > 0.7 and any(map(str.isdigit, text.text))


class _Amounts:
    """A track of amounts, held against what the players paid."""

    def __init__(self, track: Track[Text], paid: Sequence[Payment]) -> None:
        self.track, self._paid = track, paid
        self._times = [payment.time_ms for payment in paid]
        self.rises = [*self._rises()]
        self.matched: list[list[Payment]] = []
        """For each rise that a payment explains, the payments that do."""
        self.lags: list[int] = []
        for _, time_ms, by in self.rises:
            if same := [paid for paid in self._between(time_ms, time_ms) if paid.chips in by]:
                self.lags.append(lag := min(abs(paid.time_ms - time_ms) for paid in same))
                self.matched.append(
                    [p for p in same if abs(p.time_ms - time_ms) <= lag + _AS_NEAR_MS]
                )

    def odds(self, *parts: Part) -> float:
        return self.track.mean(lambda text: text.odds(*parts))

    @property
    def lingers(self) -> bool:
        """Chips that slide by are in no place for long."""
        return self.track.weight >= min(600, self.track.footage.weight / 2)

    @property
    def bettor(self) -> int | None:
        """The one seat whose payments it follows, in more than one hand."""
        votes = Counter(seat for same in self.matched for seat in {p.seat for p in same})
        for seat, count in votes.most_common(1):
            hands = {p.hand for same in self.matched for p in same if p.seat == seat}
            is_sole = sum(other > 0.6 * count for other in votes.values()) == 1
            is_most = count >= 0.75 * len(self.matched) and count >= 0.3 * len(self.rises)
            if is_sole and is_most and len(hands) > 1:
                return seat
        return None

    @property
    def is_total(self) -> bool:
        """Whether it counts the bets as they are made, and not only once they are swept in."""
        is_in_middle = self.odds(Part.TOTAL, Part.POT) >= _LIKELY
        has_grounds = is_in_middle or len({same[0].hand for same in self.matched}) > 1
        if has_grounds and len(self._paid) >= 3:
            follows = len(self.matched) >= 0.4 * max(len(self._paid), len(self.rises))
            return follows and len({same[0].seat for same in self.matched}) > 1 and not self.bettor
        return is_in_middle and self.odds(Part.TOTAL) > max(
            self.odds(Part.POT), self.odds(Part.BET)
        )

    @property
    def is_pot(self) -> bool:
        if len(self.rises) >= _ENOUGH and 2 * sum(map(self._is_swept_in, self.rises)) >= len(
            self.rises
        ):
            return not self.is_total
        is_in_middle = self.odds(Part.TOTAL, Part.POT) >= _LIKELY
        is_brief = len(self._paid) < 4 * _ENOUGH
        return is_in_middle and (bool(self.rises[1:]) or is_brief) and not self.is_total_too

    @property
    def is_total_too(self) -> bool:
        return len(self._paid) >= _ENOUGH and self.is_total

    def _is_swept_in(self, rise: _Rise) -> bool:
        """Whether it is what the last few payments add up to, less a rake."""
        chips, earlier = Decimal(), self._between(rise.since_ms, rise.time_ms)
        for count, payment in enumerate(reversed(earlier), 1):
            chips += payment.chips
            if count > 1 and any(chips * (1 - _RAKE) <= by <= chips for by in rise.by):
                return True
        return False

    def _between(self, first_ms: int, last_ms: int) -> Sequence[Payment]:
        first = bisect_left(self._times, first_ms - _LAG_MS)
        return self._paid[first : bisect_right(self._times, last_ms + _LAG_MS)]

    def _rises(self) -> Iterator[_Rise]:
        times, since_ms = self.track.footage.times, 0
        shown = [
            (index, amount.value)
            for index, text in self.track.shown.items()
            if text.is_clear and (amount := amount_in(text.text))
        ]
        for (earlier, old), (index, new) in pairwise([(-1, Decimal()), *shown]):
            was_blank = index - 1 not in self.track.shown
            if new and index and (new != old or (was_blank and index - earlier > 2)):
                yield _Rise(
                    since_ms,
                    times[index],
                    {new - old, new} if was_blank or new < old else {new - old},
                )
                since_ms = times[index]


def _bettors(amounts: Sequence[_Amounts], ring: Ring) -> dict[_Amounts, int]:
    def detour(seat: int, spot: complex) -> float:
        """How far it is, and how far off the way from the seat to the centre."""
        start = ring.seats[seat].plate.middle
        near = abs(spot - start)
        return near + 1.5 * (near + abs(ring.centre - spot) - abs(ring.centre - start))

    found = {each: seat for each in amounts if (seat := each.bettor)}
    likely = [
        each
        for each in amounts
        if each.odds(Part.BET) >= max(_LIKELY, each.odds(Part.TOTAL, Part.POT))
        if len(each.rises) < _ENOUGH or each.matched
    ]

    def cost(pair: tuple[_Amounts, int]) -> float:
        each, seat = pair
        has_paid = any(payment.seat == seat for same in each.matched for payment in same)
        return detour(seat, each.track.box.middle) / (1 + has_paid)

    for each, seat in sorted(product(likely, ring.seats), key=cost):
        least = min(cost((each, other)) for other in ring.seats)
        if each not in found and seat not in found.values() and cost((each, seat)) < 1.6 * least:
            found[each] = seat
    return found
