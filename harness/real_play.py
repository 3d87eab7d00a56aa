"""Trains the opponent models on hands with every card known, and scores them on others."""

from collections import Counter, defaultdict
from math import log2
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from pipeline.formats.reader import read_hands
from pipeline.models.experience import Experience
from pipeline.models.juari import JuariReader
from pipeline.models.observations import observations
from pipeline.models.poki import PokiReader
from pipeline.models.spots import RAISE, decisions_of, numbered
from pipeline.odds.ranges import holding_index
from pipeline.poker.betting import Kind, Street
from pipeline.poker.records import Status

PLURIBUS = Path(__file__).parents[2] / "shared/data/histories/phh/pluribus"
MODELS = {"Poki": PokiReader, "JuariBot": JuariReader}
TEST_EVERY = 3


def read(paths):
    for path in paths:
        yield from (h for h in read_hands(path.read_bytes()) if h.status is Status.VERIFIED)


def split(paths):
    """Every third file, in the order of their names, is kept for the test."""
    test = sorted(paths)[TEST_EVERY - 1 :: TEST_EVERY]
    return sorted(set(paths) - set(test)), test


def as_observed(hand):
    """With only the cards that a showdown brought to light."""
    shown = {shown.seat for shown in hand.shown}
    seats = [seat if seat.seat in shown else replace(seat, cards=None) for seat in hand.seats]
    return replace(hand, seats=tuple(seats), hero=None)


def train(hands):
    players, population = defaultdict(Experience), Experience()
    for hand in hands:
        names = {seat.seat: seat.name for seat in hand.seats}
        for seat, counts in observations(hand).items():
            players[names[seat]].add(counts)
            population.add(counts)
    return players, population


def base_rate_losses(training, test):
    """By street, by whether there is a bet to call, and by whether a raise is possible."""

    def cases(hands):
        for hand in hands:
            for (spot, outcome), _ in decisions_of(hand):
                at = spot.situation
                yield (at.street, at.price > 0, at.may_raise), min(outcome, RAISE)

    counts = defaultdict(Counter)
    for context, response in cases(training):
        counts[context][response] += 1
    return [
        -log2((counts[context][response] + 0.5) / (counts[context].total() + 1.5))
        for context, response in cases(test)
    ]


def score(model, players, population, hand):
    """The loss at each decision, and the bits of each player who saw a flop: there, and at last."""
    reader = model({seat.seat: players[seat.name] for seat in hand.seats}, population)
    board, holes = numbered(hand.board), {seat.seat: numbered(seat.cards) for seat in hand.seats}
    out = {a.seat for a in hand.actions if (a.kind, a.street) == (Kind.FOLD, Street.PREFLOP)}
    holes = {seat: hole for seat, hole in holes.items() if board and hole and seat not in out}
    decisions = [decision for decision, _ in decisions_of(hand)]
    boards = dict.fromkeys(holes, board[:3])

    def follow(decisions):
        for spot, outcome in decisions:
            yield -log2(reader.expect(spot)[min(outcome, RAISE)])
            reader.see(spot, outcome)
            boards[spot.seat] = spot.board or board[:3]

    def gains():
        return [bits(reader.weights(seat, boards[seat]), hole) for seat, hole in holes.items()]

    losses = list(follow(decision for decision in decisions if not decision.spot.board))
    at_the_flop = gains()
    losses += follow(decision for decision in decisions if decision.spot.board)
    return losses, at_the_flop, gains()


def bits(weights, hole):
    """Over a uniform range, which is also told what the board rules out."""
    return log2(weights[holding_index(hole)] / weights.sum() * np.count_nonzero(weights))
