"""How a cash hand began. Whatever a seat pays before it has cards is a post."""

from pipeline.poker.betting import Kind
from pipeline.poker.positions import acting_order
from pipeline.reducer.deal.dealing import Dealing, before_play, find_dealing
from pipeline.reducer.deal.first_bets import BUTTON, UNSEEN, Deal, Doubt, Opening, Start, margins
from pipeline.reducer.deal.payments import Payments, descent, payments_by
from pipeline.reducer.deal.posts import is_at, openings
from pipeline.reducer.observe.stakes import Blinds, Terms
from pipeline.reducer.observe.timeline import Timeline


def find_cash_start(timeline: Timeline, terms: Terms, usual: Blinds | None) -> Start | Doubt:
    if not (dealing := find_dealing(timeline)):
        return UNSEEN
    if len(dealing.players) < 2:
        return Doubt("Fewer than two players were seen.", dealing.first)
    problem = "The chips paid before the deal make no blinds."
    # Chips may still be sliding as the cards come, and some clients deal before the blinds.
    for at in before_play(timeline, dealing, terms.scribe.display.lag_ms):
        steps = {seat: descent(timeline, seat, at, terms.scale) for seat in dealing.players}
        if unread := [seat for seat, own in steps.items() if not own]:
            problem = f"The stack of seat {unread[0]} could not be read."
            continue
        early = {s for s, own in steps.items() if len(own) > 1 and own[-1].snapshot < dealing.first}
        for payments in payments_by(timeline, at, steps, terms.scale):
            if not (found := _openings(payments, _button(timeline, at), terms, usual)):
                continue
            deal, options = found
            kinds = {kind for option in options for _, kind, _ in option.posts}
            if Kind.POST_SB not in kinds and not any(payments.paid[seat] for seat in early):
                continue  # the big blind may be yet to come
            deal = deal._replace(rounded=margins({s: own[-1].chips for s, own in steps.items()}))
            start = Start(
                deal, options, range(dealing.first, dealing.last + 1), max(at, dealing.last)
            )
            known = [*terms.levels, *([usual] if usual else [])]
            return _unsure(timeline, dealing, options, early, known) or start
    return Doubt(problem, dealing.first) if dealing.was_watched else UNSEEN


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
        order = acting_order(ring, last, ())
        stacks = {seat: payments.stacks[seat] for seat in order}
        options = openings(payments._replace(stacks=stacks), terms.levels, usual, ratio)
        if button is None:
            small = (order[len(order) == 2], Kind.POST_SB)
            options = [o for o in options if small in [post[:2] for post in o.posts]]
        if options:
            found.append((Deal(tuple(stacks.items()), button, ()), options))
    return found[0] if len(found) == 1 else None


def _unsure(
    timeline: Timeline,
    dealing: Dealing,
    options: list[Opening],
    early: set[int],
    known: list[Blinds],
) -> Doubt | None:
    """What a late or a slow look at the deal leaves open. `early` seats paid before it."""
    screen = timeline.snapshots[dealing.first].screen
    for opening in options:
        doubted = {Kind.POST_STRADDLE, Kind.POST_EXTRA}
        # Heads-up, no third player shows by waiting that the blinds have yet to act.
        if len(dealing.players) == 2 and not is_at(opening, known):
            doubted.add(Kind.POST_BB)
        for seat, kind, _ in opening.posts:
            is_plain = seat in early or screen.get(f"{seat}.label") == "post"
            if kind in doubted and not is_plain:
                return Doubt(f"It was not seen whether seat {seat} posted or bet.", dealing.first)
    return None
