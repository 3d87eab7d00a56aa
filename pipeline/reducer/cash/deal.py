"""How a cash hand began. Whatever a seat pays before it has cards is a post."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from pipeline.poker.betting import Kind
from pipeline.reducer.cash.posts import Payments, openings
from pipeline.reducer.deal import BUTTON, Deal, Doubt, Opening, Start, margins
from pipeline.reducer.scale import Count, Scale
from pipeline.reducer.stakes import Blinds, Terms
from pipeline.reducer.timeline import Screen, Timeline
from pipeline.reducer.view import BOARD, MIDDLE, count_of, is_face, with_cards

_UNSEEN = Doubt("The start of the hand was not seen.", 0)
_LONGEST_DEAL_MS = 4000
_DEAL_MS = 600
"""Cards lie at a seat for this long at least, even if its player has chosen to fold in advance."""


class _Step(NamedTuple):
    """A seat's stack from one snapshot on."""

    snapshot: int
    chips: Count


def find_cash_start(timeline: Timeline, terms: Terms, usual: Blinds | None) -> Start | Doubt:
    seats, snapshots = timeline.seats(), timeline.snapshots
    dealing = (i for i, at in enumerate(snapshots) if len(with_cards(at.screen)) > 1)
    dealt_at = next(dealing, None)
    if dealt_at is None or any(is_face(snapshots[dealt_at].screen.get(card)) for card in BOARD):
        return _UNSEEN
    earlier = snapshots[dealt_at - 1].screen if dealt_at else timeline.before
    was_watched = bool(earlier) and len(with_cards(earlier)) < 2
    players = [seat for seat in seats if _was_dealt(timeline, seat, dealt_at)]
    if len(players) < 2:
        return Doubt("Fewer than two players were seen.", dealt_at)

    doubt = Doubt("The chips paid before the deal make no blinds.", dealt_at)
    # Chips may still be sliding as the cards come, and some clients deal before the blinds.
    lag_ms = terms.scribe.display.lag_ms
    for at in _before_play(timeline, dealt_at, lag_ms):
        screen = snapshots[at].screen
        steps = {seat: _descent(timeline, seat, at, terms.scale) for seat in players}
        if unread := [seat for seat in players if not steps[seat]]:
            doubt = Doubt(f"The stack of seat {unread[0]} could not be read.", dealt_at)
            continue
        for payments in _payments(screen, steps, terms.scale, _posting_began(timeline, at)):
            if found := _openings(payments, _button(timeline, at), terms, usual):
                deal, options = found
                posters = {seat for seat, paid in payments.paid.items() if paid}
                early = {s for s in posters if was_watched and steps[s][-1].snapshot < dealt_at}
                if not early and not any(_has_small_blind(option) for option in options):
                    continue  # the big blind may be yet to come
                rounded = {seat: steps[seat][-1].chips for seat in players}
                deal = deal._replace(rounded=margins(rounded))
                start = Start(deal, options, _all_dealt(timeline, players, at))
                return _unsure(timeline, start, early, dealt_at, was_watched) or start
    return doubt if was_watched else _UNSEEN


def _was_dealt(timeline: Timeline, seat: int, dealt_at: int) -> bool:
    runs = (run for name in ("card1", "card2") for run in timeline.runs(f"{seat}.{name}"))
    return any(run.value and run.steady and run.snapshots.stop > dealt_at for run in runs)


def _all_dealt(timeline: Timeline, seats: Sequence[int], start: int) -> int:
    """The cards come one by one, and a seat that is still waiting has not folded."""
    snapshots, arrivals = timeline.snapshots, [start]
    for field in (f"{seat}.card{place}" for seat in seats for place in (1, 2)):
        arrivals += [run.snapshots.start for run in timeline.runs(field) if run.value][:1]
    latest_ms = snapshots[start].moment.time_ms + _LONGEST_DEAL_MS
    return max(at for at in arrivals if snapshots[at].moment.time_ms <= latest_ms)


def _before_play(timeline: Timeline, dealt_at: int, lag_ms: int) -> Iterator[int]:
    """The snapshots from the deal up to the first action. Posts end with a pause, or the deal."""
    snapshots, seats = timeline.snapshots, timeline.seats()
    acts = {kind.value for kind in Kind}
    for at in range(dealt_at, len(snapshots)):
        screen = snapshots[at].screen
        has_acted = any(screen.get(f"{seat}.label") in acts for seat in seats)
        if at > dealt_at and (has_acted or screen.get(BOARD[0])):
            return
        if not _is_sliding(timeline, at, lag_ms):
            yield at


def _is_sliding(timeline: Timeline, at: int, lag_ms: int) -> bool:
    """Whether chips that have left a stack are about to show somewhere else."""
    now, *later = timeline.snapshots[at:]
    for moment, screen, _ in later:
        changed = [field for field in screen if screen[field] != now.screen.get(field)]
        names = {field.rpartition(".")[2] for field in changed}
        if moment.time_ms - now.moment.time_ms > lag_ms or "stack" in names:
            return False
        if names & {"bet", *MIDDLE}:
            return True
    return False


def _posting_began(timeline: Timeline, at: int) -> int:
    """The snapshot at which the first post was named, or else the button was placed."""
    seats = timeline.seats()
    labels = (run for seat in seats for run in timeline.runs(f"{seat}.label"))
    placed = max(timeline.run_at(f"{seat}.marker", at).snapshots.start for seat in seats)
    return min((run.snapshots.start for run in labels if run.value == "post"), default=placed)


def _descent(timeline: Timeline, seat: int, at: int, scale: Scale) -> list[_Step]:
    """The stack at a snapshot, after the higher ones that the same player had just before."""
    field, names = f"{seat}.stack", f"{seat}.name"
    runs = [run for run in timeline.runs(field) if run.snapshots.start <= at]
    if not (last := scale.read(runs[-1].value)):
        return []
    spans = [
        (run.snapshots, run.value) for run in runs[:-1] if run.steady and run.value is not None
    ]
    steps = [_Step(runs[-1].snapshots.start, last)]
    screens = [timeline.before, *(snapshot.screen for snapshot in timeline.snapshots)]
    name = next((name for screen in screens[at + 1 :] if (name := screen.get(names))), None)
    for span, value in reversed([(range(-1, 0), timeline.before.get(field)), *spans]):
        known = [screens[index + 1].get(names) for index in span]
        then = next(filter(None, reversed(known)), name)
        chips = scale.read(value)
        if not chips or chips.shown < steps[0].chips.shown or (name and then != name):
            break
        steps.insert(0, _Step(span.start, chips))
    return steps


def _payments(
    screen: Screen, steps: Mapping[int, list[_Step]], scale: Scale, began: int
) -> Iterator[Payments]:
    """What the seats paid, counted from the likeliest moments: an early drop may be no post."""
    counts = {seat: count_of(screen, f"{seat}.bet", scale) for seat in steps}
    bets = {seat: count.shown for seat, count in counts.items() if count}
    middle = None
    if pot := count_of(screen, "pot", scale):
        middle = pot.shown
    elif len(bets) == len(steps) and (total := scale.read(screen.get("total"))):
        middle = total.shown - sum(bets.values())
    left = {seat: own[-1].chips.shown for seat, own in steps.items()}
    moments = sorted({step.snapshot for own in steps.values() for step in own})
    if middle == 0 and len(bets) == len(steps):
        moments = moments[-1:]
    else:
        moments.insert(0, began - 1)
    for moment in moments:
        paid = {}
        for seat, own in steps.items():
            first = [own[0], *(step for step in own if step.snapshot <= moment)][-1]
            paid[seat] = max(first.chips.shown - left[seat], bets.get(seat, 0))
        yield Payments({seat: left[seat] + paid[seat] for seat in steps}, paid, bets, middle)


def _button(timeline: Timeline, at: int) -> int | None:
    seats = [
        seat
        for seat in timeline.seats()
        if (run := timeline.run_at(f"{seat}.marker", at)).value == BUTTON and run.steady
    ]
    return seats[0] if len(seats) == 1 else None


def _openings(
    payments: Payments, button: int | None, terms: Terms, usual: Blinds | None
) -> tuple[Deal, list[Opening]] | None:
    """Where no button was read, a small and a big blind must place it."""
    ring, ratio = sorted(payments.stacks), terms.scribe.rules.big_blind_ratio
    found = []
    for last in ring if button is None else [button]:
        order = [*(seat for seat in ring if seat > last), *(seat for seat in ring if seat <= last)]
        stacks = {seat: payments.stacks[seat] for seat in order}
        options = openings(payments._replace(stacks=stacks), terms.levels, usual, ratio)
        if button is None:
            small = (order[len(order) == 2], Kind.POST_SB)
            options = [o for o in options if small in [post[:2] for post in o.posts]]
        if options:
            found.append((Deal(tuple(stacks.items()), button, ()), options))
    return found[0] if len(found) == 1 else None


def _has_small_blind(opening: Opening) -> bool:
    return any(kind is Kind.POST_SB for _, kind, _ in opening.posts)


def _unsure(
    timeline: Timeline,
    start: Start,
    early: set[int],
    dealt_at: int,
    was_watched: bool,
) -> Doubt | None:
    """What a late or a slow look at the deal leaves open. `early` seats paid before it."""
    screen = timeline.snapshots[dealt_at].screen
    posts = [post[:2] for opening in start.openings for post in opening.posts]
    for seat, kind in posts:
        is_named = screen.get(f"{seat}.label") == "post"
        if kind in (Kind.POST_STRADDLE, Kind.POST_EXTRA) and not (seat in early or is_named):
            return Doubt(f"It was not seen whether seat {seat} posted or bet.", dealt_at)
    dealing = range(dealt_at - 1, start.snapshot + 1)
    if was_watched and timeline.frame_ms <= _DEAL_MS and timeline.is_unbroken(dealing):
        return None
    # Those who act first may have folded before the first look.
    ring = timeline.seats()
    blind = [seat for seat, kind in posts if kind in (Kind.POST_BB, Kind.POST_STRADDLE)][-1:]
    after = ring.index(blind[0]) + 1 if blind else 0
    holders = with_cards(timeline.snapshots[start.snapshot].screen)
    for seat in ring[after:] + ring[:after]:
        if seat in holders:
            break
        if seat not in start.deal.seats and screen.get(f"{seat}.stack"):
            return Doubt(f"It is unclear whether seat {seat} was dealt in.", dealt_at)
    return None
