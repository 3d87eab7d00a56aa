"""How a hand began: who was dealt in, with what, and who posted the blinds."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pipeline.poker.betting import Kind
from pipeline.reducer.observe.amounts import Count, Scale
from pipeline.reducer.observe.timeline import Timeline, is_steady
from pipeline.reducer.observe.view import chips_of, is_opening

BUTTON, SMALL_BLIND, BIG_BLIND = "button", "small_blind", "big_blind"


class Doubt(NamedTuple):
    """A reason why a hand is not proved."""

    problem: str
    snapshot: int
    seat: int | None = None
    """The one whose stack may have been misread."""


UNSEEN = Doubt("The start of the hand was not seen.", 0)


class Deal(NamedTuple):
    stacks: tuple[tuple[int, int], ...]
    """(seat, chips), round the table."""
    button: int | None
    """None where it fell on an empty seat and was not drawn."""
    first_bets: tuple[tuple[int, int], ...]
    """(seat, bet) for every bet seen before the flop; the blinds are among them."""
    rounded: tuple[tuple[int, int, int], ...] = ()
    """(seat, less, more): by how much a stack that was shown rounded may be off."""

    @property
    def seats(self) -> list[int]:
        return [seat for seat, _ in self.stacks]


Post = tuple[int, Kind, int]
"""A seat, and what it posts."""


class Opening(NamedTuple):
    """One reading of the blinds."""

    small_blind: int | None
    """None if nobody posted it in full, and nothing else told."""
    big_blind: int
    last: int
    """The place in the deal of the player who acts last after the flop."""
    posts: tuple[Post, ...]


class Start(NamedTuple):
    deal: Deal
    openings: list[Opening]
    dealt: range
    """The snapshots in which the cards came."""
    snapshot: int = 0
    """The first that belongs to the play."""


def two_blinds(deal: Deal, small: int, big: int) -> Opening:
    """For a deal that runs from the small blind. Heads-up, that is the button."""
    first, second, *others = deal.seats
    posts = (first, Kind.POST_SB, small), (second, Kind.POST_BB, big)
    return Opening(small, big, len(others) + 1 if others else 0, posts)


def margins(stacks: Mapping[int, Count]) -> tuple[tuple[int, int, int], ...]:
    return tuple(
        (seat, count.shown - count.least, count.most - count.shown)
        for seat, count in stacks.items()
        if count.exact is None
    )


def find_deal(timeline: Timeline, scale: Scale, carried: Mapping[int, int] | None) -> Deal | Doubt:
    """At a table with two blinds and no other posts.

    `carried` holds the stacks that the hand before ended with, for when the start was missed or
    the stacks are shown rounded.
    """
    opening = [i for i, snapshot in enumerate(timeline.snapshots) if is_opening(snapshot.screen)]
    if not opening:
        seated = [seat for seat in timeline.seats() if timeline.agreed(f"{seat}.stack")]
        if carried and seated == sorted(carried) and (order := _order(timeline, seated)):
            return Deal(tuple((seat, carried[seat]) for seat in order[0]), order[1], ())
        return UNSEEN
    stacks: dict[int, Count] = {}
    bets: set[tuple[int, int]] = set()
    for seat in timeline.seats():
        screens = (timeline.snapshots[index].screen for index in opening)
        counts = (scale.read(screen.get(f"{seat}.bet")) for screen in screens)
        bets |= {(seat, count.shown) for count in counts if count and count.shown}
        chips = _first_chips(timeline, opening, seat, scale)
        if chips and _took_part(timeline, seat, steadily=False):
            left = (carried or {}).get(seat, -1)
            stacks[seat] = Count(left, left, left) if chips.least <= left <= chips.most else chips
        elif not chips and _took_part(timeline, seat, steadily=True):
            return Doubt(f"The stack of seat {seat} could not be read.", opening[0])
        elif chips and timeline.agreed(f"{seat}.card1", lambda value: not value) != [""]:
            return Doubt(f"It is unclear whether seat {seat} was dealt in.", opening[0])
    if len(stacks) < 2:
        return Doubt("Fewer than two players were seen.", opening[0])
    order = _order(timeline, list(stacks))
    if order is None:
        return Doubt("The button and the blinds could not be placed.", opening[0])
    seats, button = order
    shown = tuple((seat, stacks[seat].shown) for seat in seats)
    return Deal(shown, button, tuple(sorted(bets)), margins(stacks))


def _first_chips(
    timeline: Timeline, opening: Sequence[int], seat: int, scale: Scale
) -> Count | None:
    """The first sum of stack and bet to become steady; failing that, the one seen longest."""
    frames: Counter[Count] = Counter()
    for index in opening:
        if chips := chips_of(timeline.snapshots[index].screen, seat, scale):
            count, ms = timeline.span(range(index, index + 1))
            frames[chips] += count
            if is_steady(frames[chips], ms):
                return chips if chips.most else None
    longest = max(frames, key=frames.__getitem__, default=None)
    return longest if longest and longest.most else None


def _took_part(timeline: Timeline, seat: int, steadily: bool) -> bool:
    return any(
        run.value and run.fresh and (run.steady or not steadily)
        for name in ("card1", "card2", "label", "bet")
        for run in timeline.runs(f"{seat}.{name}")
    )


def _order(timeline: Timeline, seats: Sequence[int]) -> tuple[list[int], int | None] | None:
    """The seats from the small blind on, and the button, if all the markers agree on them."""
    # How many seats each marker stands after the small blind.
    places = {BUTTON: 0 if len(seats) == 2 else -1, SMALL_BLIND: 0, BIG_BLIND: 1}
    markers = [timeline.agreed(f"{seat}.marker") for seat in seats]
    starts = {
        (index - places[marker]) % len(seats)
        for index, shown in enumerate(markers)
        for marker in shown
        if marker in places
    }
    if len(starts) != 1:
        return None
    start = starts.pop()
    order = [*seats[start:], *seats[:start]]
    last = order[places[BUTTON]]
    if len(seats) == 2 or any(BUTTON in shown for shown in markers):
        return order, last
    gap_before_blinds = order[0] - last not in (1, 1 - len(timeline.seats()))
    is_bare = timeline.agreed(f"{last}.marker", lambda value: not value) == [""]
    return (order, None) if gap_before_blinds and is_bare else None
