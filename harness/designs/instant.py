"""The scenes of a simple web client, which redraws its state and animates nothing."""

from random import Random

from pipeline.poker.betting import BOARD_SIZE, POSTS, STREETS, Kind
from pipeline.poker.records import winnings
from railbird.practice.scene import BACK, NOTHING, Ending, SeatState, Stakes
from railbird.practice.scene_builder import SceneBuilder


def instant_scenes(hands, seed, hasty):
    """A `hasty` client draws the action that closes a street together with the next street."""
    table, rng = SceneBuilder(), Random(seed)
    for hand in hands:
        table.show(
            number=hand.hand_id,
            stakes=Stakes(hand.small_blind, hand.big_blind, hand.limit, hand.currency),
            players={seat.seat: SeatState(seat.name, seat.stack) for seat in hand.seats},
            button=hand.button,
            board=(),
        )
        table.wait(0 if hasty else 800)
        for seat in hand.seats:
            table.change(seat.seat, cards=seat.cards if seat.seat == hand.hero else (BACK, BACK))
        _bet(table, hand, rng, hasty)
        for shown in hand.shown:
            table.change(shown.seat, cards=shown.cards)
        table.wait(1000)
        for size in BOARD_SIZE.values():
            if len(table.scene.board) < size <= len(hand.board):
                table.show(board=hand.board[:size])
                table.wait(1000)
        for seat, won in winnings(hand.pots).items():
            table.change(seat, stack=table.scene.players[seat].stack + won)
            table.flash(seat, Ending.WINNER)
        table.show(pot=NOTHING, total=NOTHING)
        table.wait(2400)
    table.hold()
    return table.take()


def _bet(table, hand, rng, hasty):
    for street in STREETS[: STREETS.index(hand.actions[-1].street) + 1]:
        table.show(board=hand.board[: BOARD_SIZE[street]])
        for action in (action for action in hand.actions if action.street is street):
            if action.kind not in POSTS:
                table.show(turn=action.seat)
                table.wait(rng.randint(600, 1800))
                table.flash(action.seat, action.kind)
            _put_in(table, action.seat, action.chips)
            if action.kind is Kind.FOLD:
                table.change(action.seat, cards=(), folded=True)
        table.show(turn=None)
        table.wait(0 if hasty else 800)
        if not any(
            a.chips and STREETS.index(a.street) > STREETS.index(street) for a in hand.actions
        ):
            for share in hand.returned:
                if table.scene.players[share.seat].bet:
                    _put_in(table, share.seat, -share.amount)
        for seat in table.scene.players:
            table.change(seat, bet=NOTHING)
        table.show(pot=table.scene.total)


def _put_in(table, seat, chips):
    player = table.scene.players[seat]
    table.change(seat, stack=player.stack - chips, bet=player.bet + chips)
    table.show(total=table.scene.total + chips)
