"""A verified hand as an Open Hand History object."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import count

import msgspec

from pipeline.formats.ohh import schema
from pipeline.formats.ohh.read import CHIPS_CODE, LIMIT_FLAG, NO_CODE, PLAY_CODE
from pipeline.formats.text import unnamed
from pipeline.formats.values import NO_TIME
from pipeline.poker.betting import BOARD_SIZE, POSTS, STREETS, Kind, Street
from pipeline.poker.positions import button_of
from pipeline.poker.records import CHIPS, PLAY_MONEY, UNKNOWN, Hand
from pipeline.poker.rules import Limit

_ZERO = Decimal(0)
_CODES = {CHIPS: CHIPS_CODE, PLAY_MONEY: PLAY_CODE, UNKNOWN: NO_CODE}
_encoder = msgspec.json.Encoder(decimal_format="number")


def write_hand(hand: Hand) -> str:
    assert hand.big_blind is not None
    flags = {
        "Run_It_Twice": hand.other_boards,
        "Cap": hand.cap,
        "Observed": hand.hero is None,
        LIMIT_FLAG: hand.limit is Limit.POT_LIMIT_PREFLOP,
    }
    antes = [action.chips for action in hand.actions if action.kind is Kind.POST_ANTE]
    body = schema.Hand(
        spec_version=schema.VERSION,
        site_name=hand.site,
        network_name=hand.site,
        internal_version=str(hand.schema),
        tournament=bool(hand.tournament),
        tournament_info=schema.TournamentInfo(tournament_number=hand.tournament.number or "")
        if hand.tournament
        else None,
        game_number=hand.hand_id or "",
        start_date_utc=(hand.time or NO_TIME).isoformat().replace("+00:00", "Z"),
        table_name=hand.table,
        game_type=schema.HOLDEM,
        bet_limit=schema.BetLimit(
            bet_type=schema.BET_TYPES.get(hand.limit, "NL"), bet_cap=hand.cap or _ZERO
        ),
        table_size=hand.max_seats or max(2, hand.seats[-1].seat),
        currency=_CODES.get(hand.currency, hand.currency),
        dealer_seat=button_of(hand),
        small_blind_amount=hand.small_blind or _ZERO,
        big_blind_amount=hand.big_blind,
        ante_amount=max(antes, default=_ZERO),
        hero_player_id=hand.hero,
        flags=[flag for flag, holds in flags.items() if holds],
        players=[
            schema.Player(
                id=seat.seat,
                seat=seat.seat,
                name=seat.name or unnamed(seat.seat),
                starting_stack=seat.stack or _ZERO,
            )
            for seat in hand.seats
        ],
        rounds=list(_rounds(hand)),
        pots=list(_pots(hand)),
    )
    for number, part in enumerate(body.rounds):
        part.id = number
    actions = (action for part in body.rounds for action in part.actions or ())
    for action, number in zip(actions, count(1)):
        action.action_number = number
    return _encoder.encode({"ohh": body}).decode() + "\n\n"


def _rounds(hand: Hand) -> Iterator[schema.Round]:
    cards = {seat.seat: list(seat.cards) for seat in hand.seats if seat.cards}
    shown = {shown.seat for shown in hand.shown}
    played = [
        (
            a.street,
            schema.Action(
                player_id=a.seat, action=schema.ACTIONS[a.kind], amount=a.chips, is_allin=a.all_in
            ),
        )
        for a in hand.actions
    ]
    posts = sum(action.kind in POSTS for action in hand.actions)
    played[posts:posts] = [
        (Street.PREFLOP, schema.Action(player_id=seat, action=schema.DEALT, cards=held))
        for seat, held in cards.items()
        if seat == hand.hero or seat not in (*shown, *hand.mucked)
    ]
    last = BOARD_SIZE[hand.actions[-1].street]
    for run, board in enumerate((hand.board, *hand.other_boards)):
        for before, street in zip((Street.PREFLOP, *STREETS), STREETS, strict=False):
            if (last if run else -1) < BOARD_SIZE[street] <= len(board):
                yield schema.Round(
                    street=street.capitalize(),
                    cards=list(board[BOARD_SIZE[before] : BOARD_SIZE[street]]),
                    actions=[action for when, action in played if when is street],
                )
    if shown or hand.mucked:
        actions = [
            schema.Action(
                player_id=seat,
                action=schema.SHOWS if seat in shown else schema.MUCKS,
                cards=cards.get(seat),
            )
            for seat in (*sorted(shown), *hand.mucked)
        ]
        yield schema.Round(street=schema.SHOWDOWN, cards=[], actions=actions)


def _pots(hand: Hand) -> Iterator[schema.Pot]:
    owed = {cash_out.seat: cash_out.forfeited for cash_out in hand.cash_outs}
    rake = hand.rake or _ZERO
    for number, pot in enumerate(hand.pots):
        wins = {}
        for share in pot.winners:
            kept = min(owed.get(share.seat, _ZERO), share.amount)
            owed[share.seat] = owed.get(share.seat, _ZERO) - kept
            wins[share.seat] = schema.Win(player_id=share.seat, win_amount=share.amount - kept)
        for cash_out in () if number else hand.cash_outs:
            win = wins.setdefault(
                cash_out.seat, schema.Win(player_id=cash_out.seat, win_amount=_ZERO)
            )
            win.cashout_amount, win.cashout_fee = cash_out.amount, cash_out.fee
        # An odd chip can move between pots; the last pot takes what is left of the rake.
        short = max(_ZERO, pot.amount - sum(share.amount for share in pot.winners))
        taken = rake if pot is hand.pots[-1] else min(rake, short)
        rake -= taken
        yield schema.Pot(
            number=number, amount=pot.amount, rake=taken, player_wins=list(wins.values())
        )
