"""Checks that the steps of a course were shown, and are no mere guesses that happen to fit."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pipeline.poker.betting import AGGRESSIVE, DEAD_POSTS, POSTS, Kind, Street
from pipeline.poker.pots import unmatched
from pipeline.reducer.deal.first_bets import Doubt
from pipeline.reducer.observe.timeline import Timeline
from pipeline.reducer.observe.view import BACK, View
from pipeline.reducer.prove.wording import describe_move
from pipeline.reducer.search.candidates import Candidate


def unwitnessed(timeline: Timeline, views: Sequence[View], course: Candidate) -> Iterator[Doubt]:
    end, rules = course.end, course.end.betting.game.rules
    # Where no bet is drawn, a stack is the only witness that there can be.
    needed = 1 + any(map(timeline.shows, ("bet", "bets", "total")))
    most = max(p.spent for p in end.betting.players) if unmatched(end.betting) else None
    spent: Counter[int] = Counter()
    bets: Counter[tuple[Street, int]] = Counter()
    for number, move in enumerate(end.moves):
        spent[move.seat] += (live := move.chips * (move.kind not in DEAD_POSTS))
        bets[move.street, move.seat] += live
        amounts = spent[move.seat], bets[move.street, move.seat]
        # A call against a short blind may come back in part, and so leave no trace in the end.
        is_free = move.kind in AGGRESSIVE or (move.kind is Kind.CALL and spent[move.seat] == most)
        if is_free and _witnesses(views, course, *amounts) < needed:
            problem = f"The amount is uncertain where {describe_move(move, rules.decimals)}."
            yield Doubt(problem, course.first_view_with(number))
    last = end.moves[-1]
    price = max(bets[last.street, player.seat] for player in end.betting.players)
    is_needless = last.kind is Kind.FOLD and bets[last.street, last.seat] == price
    if is_needless and not _is_fold_seen(timeline, views, course):
        problem = f"Seat {last.seat} either folded to no bet, or lost a showdown that was not seen."
        yield Doubt(problem, course.first_view_with(len(end.moves) - 1))
    if rules.cash and (doubted := _maybe_more(views, course)) is not None:
        deed = describe_move(end.moves[doubted], rules.decimals)
        problem = f"More may have been bet, and returned unseen, where {deed}."
        yield Doubt(problem, course.first_view_with(doubted))
    # A cash hand's blinds were taken from the screen in the first place.
    if not rules.cash and not all(post.all_in for post in end.moves[:2]):
        blinds = end.opening.small_blind or 0, end.opening.big_blind
        if sum(_witnesses(views, course, blind, blind) for blind in blinds) < needed:
            yield Doubt("The blinds were not seen.", 0)
    for index, player in enumerate(end.betting.players):
        field = f"{player.seat}.stack"
        if not any(
            views[at].stacks[index] == course.positions[at].stacks[index]
            or field in dict(views[at].rounded)
            for run in timeline.runs(field)
            for at in run.snapshots
            if run.fresh
        ):
            yield Doubt(f"The stack of seat {player.seat} was not read in this hand.", 0)


def _is_fold_seen(timeline: Timeline, views: Sequence[View], course: Candidate) -> bool:
    """Of the last move. Checks to a showdown take more steps, so the search may not offer them."""
    end = course.end
    seats = [player.seat for player in end.betting.players]
    loser, winner = seats.index(end.moves[-1].seat), end.betting.contenders[0].seat
    for index, (view, snapshot) in enumerate(zip(views, timeline.snapshots, strict=False)):
        went_first = view.holding[loser] is False and snapshot.screen.get(f"{winner}.card1") == BACK
        if view.labels[loser] == Kind.FOLD or (
            went_first and timeline.run_at(view.holding_fields[loser], index).steady
        ):
            return True
    return False


def _maybe_more(views: Sequence[View], course: Candidate) -> int | None:
    """The number of a move that was first seen when nobody was left to match a larger one.

    Once the unmatched part has gone back, the table looks as if it had never been bet.
    """
    betting, moves = course.end.betting, course.end.moves
    with_chips = [player for player in betting.contenders if player.stack]
    if len(with_chips) != 1 or unmatched(betting):
        return None
    seat, last = with_chips[0].seat, len(moves) - 1
    number = max((n for n, move in enumerate(moves) if move.seat == seat), default=last)
    move, made = moves[number], course.first_view_with(number)
    if number == last or move.kind in POSTS or made < course.first_view_with(last):
        return None
    place = [player.seat for player in betting.players].index(seat)
    is_named = any(view.labels[place] == move.kind for view in views[made:])
    return None if is_named and move.kind not in AGGRESSIVE else number


def _witnesses(views: Sequence[View], course: Candidate, spent: int, out: int) -> int:
    """How many fields showed that somebody had `spent` this much, `out` of it on that street.

    One of them must be exact.
    """
    exact, about = set(), set()
    unbet = set()  # (pot, what the total showed of it, which may be less the rake)
    for position, view in zip(course.positions, views, strict=True):
        unbet |= {(position.pot, position.pot if position.all_bets else view.total)}
        collected = None if view.total is None else view.total - position.all_bets
        for index, player in enumerate(position.betting.players):
            if player.spent != spent:
                continue
            stack, bet = f"{player.seat}.stack", f"{player.seat}.bet"
            claims = {
                stack: view.stacks[index] == position.stacks[index] == player.stack,
                bet: (player.bet or position.is_settling) and view.bets[index] == out,
                "bets": player.bet and view.all_bets == position.all_bets,
                "total": player.bet
                and collected is not None
                and (position.pot, collected) in unbet,
                "pot": not player.bet and view.pot == position.pot,
            }
            exact |= {field for field, holds in claims.items() if holds}
            about |= {field for field, _ in view.rounded if field in (stack, bet)}
    return len(exact | about) if exact else 0
