"""Both opponent models on real play: trained on some files of hands, and tested on the others.

python -m benchmarks.models [FOLDER]

The folder holds histories in which every player's cards are known; by default, the Pluribus hands.
"""

import os
import sys
import time
from collections import Counter, defaultdict
from math import log2
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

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
BITS_TARGET = 1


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


def with_margin(values, digits=2):
    margin = 1.96 * np.std(values, ddof=1) / len(values) ** 0.5
    return f"{np.mean(values):.{digits}f} ±{margin:.{digits}f}"


def main(folder):
    paths = [path for path in folder.rglob("*") if path.is_file()]
    training, test = (list(read(part)) for part in split(paths))
    if not any(hand.board for hand in test) or not training:
        sys.exit(f"{folder} needs at least {TEST_EVERY} files of hands that reach a flop.")
    start = time.process_time()
    keys = [len(counts) for hand in training for counts in observations(hand).values()]
    each = (time.process_time() - start) / len(training)
    everything = train(training)
    base = base_rate_losses(training, test)
    print(f"Trained on {len(training):,} hands.")
    print(f"Counting takes {each * 1e3:.2f} ms a hand, and {np.mean(keys):.1f} keys a seat.")
    print(f"Tested on {len(test):,} hands with {len(base):,} decisions. All figures are in bits.")
    print(f"The population's base rates have a log-loss of {np.mean(base):.3f}.\n")
    row = "{:<9}{:<20}{:>9}{:>15}{:>13}{:>13}".format
    print(row("Model", "Trained on", "Log-loss", "Under base", "Cards: flop", "last action"))
    lessons = {
        "all cards": everything,
        "showdown cards": train(map(as_observed, training)),
        "population only": (defaultdict(Experience), everything[1]),
        "nothing": train([]),
    }
    scores = {(name, lesson): ([], [], []) for name in MODELS for lesson in lessons}
    for hand in test:  # outermost, so that the work on a board is shared
        for (name, lesson), kept in scores.items():
            for values, more in zip(kept, score(MODELS[name], *lessons[lesson], hand), strict=True):
                values += more
    met = True
    for (name, lesson), (losses, flop, end) in scores.items():
        gains = np.subtract(base, losses)
        figures = with_margin(gains, 3), with_margin(flop), with_margin(end)
        print(row(name, lesson, f"{np.mean(losses):.3f}", *figures))
        if lesson.endswith("cards"):
            met &= gains.mean() > 0 and min(np.mean(flop), np.mean(end)) >= BITS_TARGET
    print(f"\n{len(flop):,} players reached a flop. Targets {'met' if met else 'MISSED'}.")
    return met


if __name__ == "__main__":
    chosen = Path(sys.argv[1]) if sys.argv[1:] else PLURIBUS
    if chosen is PLURIBUS and not chosen.is_dir():
        print("Skipped: the Pluribus hands are not here. Give a folder of hands with all cards.")
    else:
        sys.exit(not main(chosen))
