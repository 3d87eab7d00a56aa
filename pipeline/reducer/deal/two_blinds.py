"""The start of a hand in which only two blinds are posted. The markers say who posts them."""

from collections import Counter
from collections.abc import Mapping, Sequence

from glyphs.values.field import SEATS, Value
from pipeline.poker.betting import Kind
from pipeline.poker.problems import Problem
from pipeline.reducer.deal.deal import Deal, Posts, Start, margins
from pipeline.reducer.deal.levels import Level, small_blinds
from pipeline.reducer.doubt import UNSEEN, Doubt, maybe_dealt_in, stack_unread, too_few_players
from pipeline.reducer.observe.amounts import AmountDecoder, Count
from pipeline.reducer.observe.screen import BIG_BLIND, BUTTON, SMALL_BLIND, is_opening
from pipeline.reducer.observe.stakes import TableStakes
from pipeline.reducer.observe.timeline import Timeline, is_steady
from pipeline.reducer.observe.view import chips_of


def two_blinds(
    timeline: Timeline,
    stakes: TableStakes,
    number: str | None,
    carried: Mapping[int, int] | None,
    levels: Sequence[Level],
) -> Start | Doubt:
    """`carried` stacks stand in where the start was missed or the stacks are shown rounded."""
    opening = [i for i, seen in enumerate(timeline.observations) if is_opening(seen.screen)]
    if isinstance(deal := _find_deal(timeline, opening, stakes.decoder, carried), Doubt):
        return deal
    rules, (first, second, *others) = stakes.config.rules, deal.seats
    last, options = len(others) + 1 if others else 0, []  # heads-up, the button posts first
    for small in small_blinds(deal, number, levels, rules):
        big = small * rules.big_blind_ratio
        posts = (first, Kind.POST_SB, small), (second, Kind.POST_BB, big)
        options.append(Posts(small, big, last, posts))
    dealt = min(opening, default=0)
    return Start(deal, options, range(dealt, dealt + 1))


def _find_deal(
    timeline: Timeline,
    opening: list[int],
    decoder: AmountDecoder,
    carried: Mapping[int, int] | None,
) -> Deal | Doubt:
    if not opening:
        seated = [seat for seat in timeline.seats if timeline.agreed(SEATS[seat].stack)]
        if carried and seated == sorted(carried) and (order := _order(timeline, seated)):
            return Deal(tuple((seat, carried[seat]) for seat in order[0]), order[1], ())
        return UNSEEN
    stacks: dict[int, Count] = {}
    bets: set[tuple[int, int]] = set()
    for seat in timeline.seats:
        screens = (timeline.observations[index].screen for index in opening)
        counts = (decoder.read(screen.get(SEATS[seat].bet)) for screen in screens)
        bets |= {(seat, count.shown) for count in counts if count and count.shown}
        chips = _first_chips(timeline, opening, seat, decoder)
        if chips and _took_part(timeline, seat, steadily=False):
            left = (carried or {}).get(seat, -1)
            stacks[seat] = Count(left, left, left) if chips.least <= left <= chips.most else chips
        elif not chips and _took_part(timeline, seat, steadily=True):
            return stack_unread(seat, opening[0])
        elif chips and timeline.agreed(SEATS[seat].card1, lambda value: not value) != [""]:
            return maybe_dealt_in(seat, opening[0])
    if len(stacks) < 2:
        return too_few_players(opening[0])
    order = _order(timeline, list(stacks))
    if order is None:
        problem = "The button and the blinds could not be placed."
        return Doubt(Problem.BUTTON_UNPLACED, problem, opening[0])
    seats, button = order
    shown = tuple((seat, stacks[seat].shown) for seat in seats)
    return Deal(shown, button, tuple(sorted(bets)), margins(stacks))


def _first_chips(
    timeline: Timeline, opening: Sequence[int], seat: int, decoder: AmountDecoder
) -> Count | None:
    """The first sum of stack and bet to become steady; failing that, the one seen longest."""
    frames: Counter[Count] = Counter()
    for index in opening:
        if chips := chips_of(timeline.observations[index].screen, seat, decoder):
            count, ms = timeline.span(range(index, index + 1))
            frames[chips] += count
            if is_steady(frames[chips], ms):
                return chips if chips.most else None
    longest = max(frames, key=frames.__getitem__, default=None)
    return longest if longest and longest.most else None


def _took_part(timeline: Timeline, seat: int, steadily: bool) -> bool:
    return any(
        run.value and run.fresh and (run.steady or not steadily)
        for field in (*SEATS[seat].cards, SEATS[seat].label, SEATS[seat].bet)
        for run in timeline.runs(field)
    )


def _order(timeline: Timeline, seats: Sequence[int]) -> tuple[list[int], int | None] | None:
    """The seats from the small blind on, and the button, if all the markers agree on them."""
    # How many seats each marker stands after the small blind.
    places: dict[Value, int] = {BUTTON: 0 if len(seats) == 2 else -1, SMALL_BLIND: 0, BIG_BLIND: 1}
    markers = [timeline.agreed(SEATS[seat].marker) for seat in seats]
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
    gap_before_blinds = order[0] - last not in (1, 1 - len(timeline.seats))
    is_bare = timeline.agreed(SEATS[last].marker, lambda value: not value) == [""]
    return (order, None) if gap_before_blinds and is_bare else None
