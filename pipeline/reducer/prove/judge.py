"""From everything seen of one hand to its record, verified or partial."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from pipeline.messages import Sight
from pipeline.poker.betting import POSTS
from pipeline.poker.dedupe.identity import named
from pipeline.poker.pots import totals
from pipeline.poker.records import Hand, Seat, Shown, Status
from pipeline.reducer.config import TableConfig
from pipeline.reducer.deal.first_bets import Doubt, Start
from pipeline.reducer.deal.start import find_start
from pipeline.reducer.observe.amounts import Scale
from pipeline.reducer.observe.cards import Cards, find_cards
from pipeline.reducer.observe.names import name_at
from pipeline.reducer.observe.stakes import Terms, terms_of
from pipeline.reducer.observe.timeline import Screen, Snapshot, Timeline
from pipeline.reducer.observe.view import View, blurred, chips_of, number_of, view_of
from pipeline.reducer.observe.views import views_of
from pipeline.reducer.previous_hands import Past
from pipeline.reducer.prove import rake
from pipeline.reducer.prove.actions import timed_actions
from pipeline.reducer.prove.bystanders import bystander_doubts, idle_seats
from pipeline.reducer.prove.confirmed_readings import ConfirmedReading, testimony
from pipeline.reducer.prove.payout import Payout
from pipeline.reducer.prove.proof import Proof
from pipeline.reducer.prove.stacks import stack_doubts
from pipeline.reducer.search.candidates import explain
from pipeline.reducer.search.node import Position
from pipeline.reducer.segment.boundary import Boundary
from pipeline.reducer.segment.number import Number, opens_game
from pipeline.reducer.segment.window import windows

_BLIND_SPOTS = {
    Sight.COVERED: "The table was covered during the hand.",
    Sight.POOR: "The video was too poor to read during the hand.",
    Sight.MINIMISED: "The table was minimised during the hand.",
    Sight.LOST: "The table was out of sight during the hand.",
    Sight.MISSED: "Frames were lost during the hand.",
    Sight.MISFIT: "The table stopped fitting its profile during the hand.",
}


class Verdict(NamedTuple):
    hand: Hand
    doubt_seq: int | None = None
    """The frame at which a partial hand stopped making sense."""
    past: Past | None = None
    """What the hand leaves to the next."""
    testimony: tuple[ConfirmedReading, ...] = ()
    dealt_ms: tuple[int, int] = (-1, -1)
    """When the cards began to come, and when all had."""
    idle: tuple[int, ...] = ()
    """Seats with chips and no cards."""
    raked: rake.Raked | None = None
    """A rake that only the winners' stacks show."""


def judge(
    timeline: Timeline,
    number: Number,
    past: Past,
    scribe: TableConfig,
    next_opening: Screen | None = None,
) -> Verdict:
    """`next_opening` is how the very next hand began; it stands in for a payout that was missed."""
    timeline = timeline.steadied() if scribe.rules.cash else timeline
    terms = terms_of(timeline, scribe)
    start = find_start(timeline, number.text, past, terms)
    if isinstance(start, Doubt):
        return _unstarted(timeline, number, start, terms)
    verdict = None
    cuts = windows(timeline, start, scribe.display.lag_ms) if scribe.rules.cash else [timeline]
    for window in cuts:
        latest = _weigh(timeline, window, start, number, past, terms, next_opening)
        verdict = latest if latest.doubt_seq is None else verdict or latest
        if latest.doubt_seq != window.snapshots[-1].moment.seq:  # a later end mends nothing
            break
    assert verdict is not None
    is_first = not past.names or opens_game(number.text)
    expected = timeline.seats() if is_first else past.usual_seats(verdict.hand)
    if doubt := next(bystander_doubts(timeline, start, expected), None):
        return _unstarted(timeline, number, doubt, terms)
    first, last = (timeline.snapshots[start.dealt[at]].moment.time_ms for at in (0, -1))
    return verdict._replace(dealt_ms=(first, last), idle=idle_seats(timeline, start))


def abandoned(timeline: Timeline, boundary: Boundary, scribe: TableConfig) -> Verdict:
    """For a hand that judging has failed on. It takes as little from the readings as it can."""
    hand = _sketch(timeline, boundary.number, (), Cards((), {}, {}, []), scribe)
    problem = "Railbird failed on this hand, which is a fault of its own; the log has the error."
    return _partial(hand, [Doubt(problem, len(timeline.snapshots))], timeline)


def unproved(hand: Hand, problem: str, keeps_play: bool = True) -> Hand:
    """A hand that has been judged, with one more doubt."""
    hand = replace(
        hand,
        status=Status.PARTIAL,
        problems=(*hand.problems, problem),
        seats=tuple(replace(seat, net=None) for seat in hand.seats),
        actions=tuple(action for action in hand.actions if keeps_play or action.kind in POSTS),
    )
    return named(replace(hand, shown=(), mucked=(), pots=(), returned=(), rake=None))


def _unstarted(timeline: Timeline, number: Number, doubt: Doubt, terms: Terms) -> Verdict:
    seats = timeline.seats()
    hand = _sketch(timeline, number.text, seats, find_cards(timeline, seats), terms.scribe)
    occupied = tuple(seat for seat in hand.seats if seat.name)
    return _partial(replace(hand, seats=occupied, hero=None), [doubt], timeline)


def _weigh(
    whole: Timeline,
    timeline: Timeline,
    start: Start,
    number: Number,
    past: Past,
    terms: Terms,
    next_opening: Screen | None,
) -> Verdict:
    """`timeline` is the part of the `whole` that runs from the deal to the payout."""
    deal, (scribe, scale, _) = start.deal, terms
    seats, stacks = deal.seats, dict(deal.stacks)
    cards = find_cards(timeline, seats)
    hand = _sketch(timeline, number.text, seats, cards, scribe)
    for seat, *_ in deal.rounded:
        del stacks[seat]
    dealt = tuple(replace(seat, stack=scribe.known(stacks.get(seat.seat))) for seat in hand.seats)
    hand = replace(hand, seats=dealt, button=deal.button)

    views = views_of(timeline, seats, terms)
    if deal.rounded:
        views = [blurred(view, seats, deal.rounded) for view in views]
    for index in () if scribe.rules.cash else _lingering(timeline, number.text):
        views[index] = views[index]._replace(before_play=True)
    if next_opening is not None:
        views.append(_stacks_only(next_opening, seats, scale))
    starts = [Position.start(deal, opening, scribe) for opening in start.openings]
    ranks = {seat: ranking.rank for seat, ranking in cards.rankings.items()}
    proof = Proof(timeline, views, cards, explain(starts, timeline, views, ranks), scale)

    doubts, end = proof.doubts(), len(timeline.snapshots)
    if deal.rounded:
        doubts.insert(0, Doubt(f"The stack of seat {deal.rounded[0][0]} is shown rounded.", end))
    if number.problem:
        doubts.append(Doubt(number.problem, end))
    if not (doubts := doubts or [*stack_doubts(whole, start, proof, hand, past)]):
        return _proved(named(_verified(hand, proof, scribe)), proof, past)

    # Keep the play up to the first doubt.
    sound = proof.best.positions[: min(doubt.snapshot for doubt in doubts)]
    if sound:
        hand = _with_play(hand, sound[-1], proof, scribe)
    doubted = {
        seat: scribe.amount(chips)
        for _, at, seat in doubts
        if seat and (chips := scale.exact(timeline.run_at(f"{seat}.stack", min(at, end - 1)).value))
    }
    return _partial(hand, doubts, timeline)._replace(past=past.doubting(doubted))


def _proved(hand: Hand, proof: Proof, past: Past) -> Verdict:
    end, paid = proof.best.end, proof.payout
    assert isinstance(paid, Payout)
    awards, rules = paid.settlement.awards, end.betting.game.rules
    pot = sum(award.amount for award in awards)
    kept = pot - totals(awards).total()
    raked = rake.Raked(end.opening.big_blind, bool(hand.board), pot, kept, 10**rules.decimals)
    # A payout that adds up exactly needs no other witness, unless this house would take a rake.
    is_sure = paid.is_rake_shown if kept else past.shows_rake or not rake.is_due(raked, past.rakes)
    past = past.after(hand, end, paid.settlement.stacks).with_rake(raked, paid.is_rake_shown)
    return Verdict(hand, None, past, testimony(proof), raked=None if is_sure else raked)


def _sketch(
    timeline: Timeline, number: str | None, seats: Sequence[int], cards: Cards, scribe: TableConfig
) -> Hand:
    names = {seat: name_at(timeline, seat) for seat in sorted(seats)}
    return Hand(
        **scribe.span(number, *(timeline.snapshots[at].moment.time_ms for at in (0, -1))),
        id="",
        status=Status.PARTIAL,
        tags=scribe.tags,
        currency=scribe.rules.currency,
        limit=scribe.rules.limit,
        hero=scribe.own_seat if scribe.own_seat in seats else None,
        board=cards.board,
        seats=tuple(
            Seat(seat, name.text, None, cards.holes.get(seat)) for seat, name in names.items()
        ),
        unsure_names=tuple(seat for seat, name in names.items() if name.text and not name.sure),
    )


def _lingering(timeline: Timeline, number: str | None) -> range:
    """The first snapshots, if they still show the number of the hand before, or none yet."""
    old = number_of(timeline.before)

    def lingers(snapshot: Snapshot) -> bool:
        screen = snapshot.screen
        is_old = old not in (None, number) and number_of(screen) == old
        return is_old or screen.get("hand") == screen.get("game") == ""

    return range(len([*takewhile(lingers, timeline.snapshots)]) if number else 0)


def _stacks_only(screen: Screen, seats: Sequence[int], scale: Scale) -> View:
    counts = (chips_of(screen, seat, scale) for seat in seats)
    stacks = tuple(count and count.exact for count in counts)
    return view_of({}, seats, scale)._replace(stacks=stacks, bets=(0,) * len(seats))


def _with_play(hand: Hand, position: Position, proof: Proof, scribe: TableConfig) -> Hand:
    return replace(
        hand,
        small_blind=scribe.known(position.opening.small_blind),
        big_blind=scribe.amount(position.opening.big_blind),
        actions=timed_actions(proof, scribe)[: len(position.moves)],
    )


def _verified(hand: Hand, proof: Proof, scribe: TableConfig) -> Hand:
    assert isinstance(proof.payout, Payout)
    end, cards, paid = proof.best.end, proof.cards, proof.payout.settlement
    contenders = sorted(player.seat for player in end.betting.contenders)
    showdown = contenders if len(contenders) > 1 else []
    nets = {p.seat: paid.stacks[p.seat] - p.stack - p.spent - p.dead for p in end.betting.players}
    repairs = proof.repairs()
    if not scribe.rules.cash and all(post.all_in for post in end.moves[:2]):
        repairs.append("both blinds were all in, so the level was worked out, not seen.")
    return replace(
        _with_play(hand, end, proof, scribe),
        status=Status.VERIFIED,
        repairs=tuple(repair[0].upper() + repair[1:] for repair in repairs),
        seats=tuple(replace(seat, net=scribe.amount(nets[seat.seat])) for seat in hand.seats),
        shown=tuple(
            Shown(seat, cards.holes[seat], ranking.category, ranking.rank, ranking.best)
            for seat in showdown
            if (ranking := cards.rankings.get(seat))
        ),
        mucked=tuple(seat for seat in showdown if seat not in cards.rankings),
        pots=scribe.pots(paid),
        returned=scribe.shares(paid.returned),
        rake=scribe.amount(-sum(nets.values())),
    )


def _partial(hand: Hand, doubts: Sequence[Doubt], timeline: Timeline) -> Verdict:
    snapshots = timeline.snapshots
    problems = [doubt.problem for doubt in doubts]
    sights = dict.fromkeys(snapshot.sight for snapshot in snapshots)
    problems += [_BLIND_SPOTS[sight] for sight in sights if sight in _BLIND_SPOTS]
    first = min(len(snapshots) - 1, *(doubt.snapshot for doubt in doubts))
    return Verdict(named(replace(hand, problems=tuple(problems))), snapshots[first].moment.seq)
