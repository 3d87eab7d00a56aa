"""From everything seen of one hand to its record, verified or partial."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from pipeline.poker.identity import named
from pipeline.poker.records import Hand, Seat, Shown, Status
from pipeline.reducer import blinds
from pipeline.reducer.actions import timed_actions
from pipeline.reducer.cards import Cards, find_cards
from pipeline.reducer.deal import Deal, Doubt, find_deal
from pipeline.reducer.number import Number
from pipeline.reducer.past import Past
from pipeline.reducer.position import Position
from pipeline.reducer.proof import Proof
from pipeline.reducer.scribe import Scribe, at
from pipeline.reducer.search import explain
from pipeline.reducer.testimony import Testimony, testimony
from pipeline.reducer.timeline import Screen, Snapshot, Timeline
from pipeline.reducer.view import View, chips_of, number_of, view_of
from pipeline.streams.messages import Sight

_BLIND_SPOTS = {
    Sight.COVERED: "The table was covered during the hand.",
    Sight.MINIMISED: "The table was minimised during the hand.",
    Sight.LOST: "The table was out of sight during the hand.",
    Sight.MISSED: "Frames were lost during the hand.",
}


class Verdict(NamedTuple):
    hand: Hand
    doubt_seq: int | None = None
    """The frame at which a partial hand stopped making sense."""
    past: Past | None = None
    """What a verified hand leaves to the next."""
    testimony: tuple[Testimony, ...] = ()


def judge(
    timeline: Timeline,
    number: Number,
    past: Past,
    scribe: Scribe,
    next_opening: Screen | None = None,
) -> Verdict:
    """`next_opening` is how the very next hand began; it stands in for a payout that was missed."""
    rules = scribe.rules
    deal = find_deal(timeline, rules.decimals, past.stacks_for(number.text))
    seats = deal.seats if isinstance(deal, Deal) else timeline.seats()
    cards = find_cards(timeline, seats)
    hand = _sketch(timeline, number.text, seats, cards, scribe)
    if isinstance(deal, Doubt):
        occupied = tuple(seat for seat in hand.seats if seat.name)
        return _partial(replace(hand, seats=occupied, hero=None), [deal], timeline)

    stacks = dict(deal.stacks)
    dealt = tuple(replace(seat, stack=scribe.amount(stacks[seat.seat])) for seat in hand.seats)
    hand = replace(hand, seats=dealt, button=deal.button)
    views = [view_of(snapshot.screen, seats, rules.decimals) for snapshot in timeline.snapshots]
    for index in _lingering(timeline, number.text):
        views[index] = views[index]._replace(before_play=True)
    if next_opening is not None:
        views.append(_stacks_only(next_opening, seats, rules.decimals))
    starts = [
        Position.opening(deal, small, rules)
        for small in blinds.candidates(deal, number.text, past.levels, rules)
    ]
    ranks = {seat: ranking.rank for seat, ranking in cards.rankings.items()}
    proof = Proof(timeline, views, cards, explain(starts, views, ranks))
    doubts = proof.doubts()
    if not number.sure:
        doubts.append(
            Doubt("The hand's number was not seen for long enough.", len(timeline.snapshots))
        )
    if not doubts:
        hand = named(_verified(hand, proof, scribe))
        return Verdict(hand, None, past.after(number.text, proof.best.end), testimony(proof))

    # Keep the play up to the first doubt.
    sound = proof.best.positions[: min(doubt.snapshot for doubt in doubts)]
    if sound:
        hand = _with_play(hand, sound[-1], proof, scribe)
    return _partial(hand, doubts, timeline)


def _sketch(
    timeline: Timeline, number: str | None, seats: Sequence[int], cards: Cards, scribe: Scribe
) -> Hand:
    return Hand(
        **scribe.heading(number, timeline.snapshots[0].moment.time_ms),
        id="",
        status=Status.PARTIAL,
        ended=at(timeline.snapshots[-1].moment.time_ms),
        tags=scribe.tags,
        currency=scribe.rules.currency,
        hero=scribe.own_seat if scribe.own_seat in seats else None,
        board=cards.board,
        seats=tuple(
            Seat(seat, timeline.sole(f"{seat}.name"), None, cards.holes.get(seat))
            for seat in sorted(seats)
        ),
    )


def _lingering(timeline: Timeline, number: str | None) -> range:
    """The first snapshots, if they still show the number of the hand before, or none yet."""
    old = number_of(timeline.before)

    def lingers(snapshot: Snapshot) -> bool:
        screen = snapshot.screen
        is_old = old not in (None, number) and number_of(screen) == old
        return is_old or screen.get("hand") == screen.get("game") == ""

    return range(len([*takewhile(lingers, timeline.snapshots)]) if number else 0)


def _stacks_only(screen: Screen, seats: Sequence[int], decimals: int) -> View:
    stacks = tuple(chips_of(screen, seat, decimals) for seat in seats)
    return view_of({}, seats, decimals)._replace(stacks=stacks, bets=(0,) * len(seats))


def _with_play(hand: Hand, position: Position, proof: Proof, scribe: Scribe) -> Hand:
    return replace(
        hand,
        small_blind=scribe.amount(position.small_blind),
        big_blind=scribe.amount(position.betting.game.big_blind),
        actions=timed_actions(proof, scribe)[: len(position.moves)],
    )


def _verified(hand: Hand, proof: Proof, scribe: Scribe) -> Hand:
    end, cards = proof.best.end, proof.cards
    assert end.settlement is not None
    contenders = sorted(player.seat for player in end.betting.contenders)
    showdown = contenders if len(contenders) > 1 else []
    nets = {p.seat: end.settlement.stacks[p.seat] - p.stack - p.spent for p in end.betting.players}
    repairs = proof.repairs()
    if all(post.all_in for post in end.moves[:2]):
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
        pots=scribe.pots(end.settlement),
        returned=scribe.shares(end.settlement.returned),
        rake=Decimal(0),
    )


def _partial(hand: Hand, doubts: Sequence[Doubt], timeline: Timeline) -> Verdict:
    snapshots = timeline.snapshots
    problems = [doubt.problem for doubt in doubts]
    sights = dict.fromkeys(snapshot.sight for snapshot in snapshots)
    problems += [_BLIND_SPOTS[sight] for sight in sights if sight in _BLIND_SPOTS]
    first = min(len(snapshots) - 1, *(doubt.snapshot for doubt in doubts))
    return Verdict(named(replace(hand, problems=tuple(problems))), snapshots[first].moment.seq)
