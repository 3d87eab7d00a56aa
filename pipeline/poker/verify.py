"""From a history's account of a hand to its record: verified if the rules bear it out."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from msgspec.structs import replace

from pipeline.poker.betting import BOARD_SIZE, Betting, Kind
from pipeline.poker.dedupe.identity import named
from pipeline.poker.money import amount
from pipeline.poker.parsed_hand import DoubtError, ParsedHand
from pipeline.poker.payout import pay_out
from pipeline.poker.positions import acting_order
from pipeline.poker.ranks import rank_hand
from pipeline.poker.records import Action, CashOut, Hand, Pot, Seat, Share, Shown, Status
from pipeline.poker.replay import Replay


class Audited(NamedTuple):
    hand: Hand
    decisions: list[tuple[Betting, Action]] | None = None
    """What `decisions` would work out again, where the audit has them to hand."""


def audit(account: ParsedHand) -> Hand:
    return audit_fully(account).hand


def audit_fully(account: ParsedHand) -> Audited:
    first = None
    for reading in _readings(account):
        hand = _judge(reading, replay := Replay(reading))
        if hand.status is Status.VERIFIED:
            taken = [(state, hand.actions[place]) for place, state in replay.states.items()]
            return Audited(named(hand), None if reading.short_blind_lowers_price else taken)
        first = first or hand
    assert first is not None
    return Audited(named(first))


def _readings(account: ParsedHand) -> Iterator[ParsedHand]:
    """The ways to take an account where houses differ, the likeliest first."""
    posted = {kind: (seat, chips) for seat, kind, chips in account.posts}
    placings = [account]
    if len(account.stacks) > 2 and account.button is not None and Kind.POST_SB in posted:
        by_blinds = acting_order(account.stacks, posted[Kind.POST_SB][0] - 1, ())
        if by_blinds != acting_order(account.stacks, account.button, ()):
            repair = f"The blinds put the button at seat {by_blinds[-1]}, not {account.button}."
            repairs = [*account.repairs, repair]
            placings.insert(0, replace(account, button=by_blinds[-1], repairs=repairs))
    yield from placings
    if posted.get(Kind.POST_BB, (0, 0))[1] < (account.big_blind or 0):
        yield replace(placings[0], short_blind_lowers_price=not account.short_blind_lowers_price)


def _judge(account: ParsedHand, replay: Replay) -> Hand:
    problems = [*account.problems, *_card_problems(account)]
    try:
        end = replay.run()
        if not problems:
            return _verified(account, replay, end)
    except DoubtError as doubt:
        problems.append(str(doubt))
    return replace(_sketch(account, replay, {}), problems=tuple(dict.fromkeys(problems)))


def _card_problems(account: ParsedHand) -> Iterator[str]:
    if None in account.stacks.values():
        yield "The starting stacks are not recorded."
    cards = [card for hole in account.holes.values() for card in hole]
    for board in account.boards:
        # A later board repeats what was dealt before the all-in.
        first = account.boards[0] if board is not account.boards[0] else ()
        shared = next((n for n in (4, 3) if board[:n] == first[:n]), 0)
        cards += board[shared:]
    if len(set(cards)) < len(cards):
        twice = next(card for card in cards if cards.count(card) > 1)
        yield f"The card {twice} is dealt twice."


def _boards(account: ParsedHand, end: Betting) -> list[tuple[str, ...]]:
    """The boards that count: cards turned up after everyone has folded are left out."""
    seen = BOARD_SIZE[end.street]
    showdown = len(end.contenders) > 1
    boards = account.boards or [()]
    if not showdown:
        boards = [boards[0][:seen]]
    due = 5 if showdown else seen
    for board in boards:
        if len(board) != due:
            raise DoubtError(f"The board has {len(board)} cards where {due} are due.")
        if board[:seen] != boards[0][:seen]:
            raise DoubtError("The boards differ in cards that were dealt before the betting ended.")
    return boards


def _verified(account: ParsedHand, replay: Replay, end: Betting) -> Hand:
    boards = _boards(account, end)
    contenders = sorted([player.seat for player in end.contenders])
    showdown = contenders if len(contenders) > 1 else []
    rankings = [
        {seat: rank_hand(account.holes[seat] + board) for seat in showdown if seat in account.holes}
        for board in boards
    ]
    payout = pay_out(account, end, [{s: r.rank for s, r in run.items()} for run in rankings])
    shown = {seat: rank for seat, rank in rankings[0].items() if seat not in payout.mucked}
    return replace(
        _sketch(account, replay, payout.nets),
        status=Status.VERIFIED,
        repairs=(*account.repairs, *payout.repairs),
        board=boards[0],
        other_boards=tuple(boards[1:]),
        shown=tuple(
            [Shown(s, account.holes[s], r.category, r.rank, r.best) for s, r in shown.items()]
        ),
        mucked=tuple([seat for seat in showdown if seat not in shown]),
        pots=tuple(
            [
                Pot(amount(award.amount), award.eligible, _shares(award.shares), award.run)
                for award in payout.pots
            ]
        ),
        returned=_shares(payout.returned),
        rake=amount(payout.rake),
        cash_outs=tuple(
            [
                CashOut(seat, amount(paid), amount(fee), amount(payout.forfeited.get(seat, 0)))
                for seat, (paid, fee) in sorted(account.cash_outs.items())
            ]
        ),
    )


def _sketch(account: ParsedHand, replay: Replay, nets: dict[int, int]) -> Hand:
    names, holes = account.names, account.holes
    return Hand(
        site=account.site,
        table=account.table,
        hand_id=account.hand_id,
        id="",
        status=Status.PARTIAL,
        source=account.source,
        time=account.time,
        currency=account.currency,
        limit=account.limit,
        cap=_known(account.cap),
        tournament=account.tournament,
        max_seats=account.max_seats,
        hero=account.hero if account.hero in account.stacks else None,
        button=account.button,
        small_blind=_known(account.small_blind),
        big_blind=_known(account.big_blind),
        seats=tuple(
            [
                Seat(seat, names.get(seat), _known(stack), holes.get(seat), _known(nets.get(seat)))
                for seat, stack in sorted(account.stacks.items())
            ]
        ),
        actions=tuple(
            [
                Action(street, seat, kind, amount(chips), all_in)
                for street, seat, kind, chips, all_in in replay.moves
            ]
        ),
        board=account.boards[0][:5] if account.boards else (),
    )


def _shares(shares: dict[int, int]) -> tuple[Share, ...]:
    return tuple([Share(seat, amount(chips)) for seat, chips in shares.items()])


def _known(units: int | None) -> Decimal | None:
    return None if units is None else amount(units)
