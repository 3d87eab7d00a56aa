"""Ranks and potential beside pkrbot in the same run, and the counts of all seven-card hands.

python -m benchmarks.odds
"""

import os
import sys
import time
from itertools import combinations, cycle
from statistics import median

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
import pkrbot

from pipeline.odds.cards import parse_cards
from pipeline.odds.evaluator import BATCH, CardSets, subsets
from pipeline.odds.holdings import all_potentials, all_strengths
from railbird import Category, odds

HANDS = 1_000_000
ROUNDS = 9
RANKING_TARGET, POTENTIAL_TARGET = 10, 30
PEER_CARDS = {name: pkrbot.Card(name) for name in odds.DECK}

RANKS_IN_CATEGORY = (1277, 2860, 858, 858, 10, 1277, 156, 156, 9, 1)
SEVEN_CARD_HANDS = (
    *(23_294_460, 58_627_800, 31_433_400, 6_461_620, 6_180_020),
    *(4_047_644, 3_473_184, 224_848, 37_260, 4_324),
)
SEVEN_CARD_RANKS = (407, 1470, 763, 575, 10, 1277, 156, 156, 9, 1)


def seconds(work, repeats=1):
    start = time.process_time()
    for _ in range(repeats):
        work()
    return (time.process_time() - start) / repeats


def race(title, ours, theirs, target):
    """Median CPU times, taken in turns so that both meet the same load."""
    rounds = [(seconds(ours, 5), seconds(theirs)) for _ in range(ROUNDS)]
    mine, peer = map(median, zip(*rounds, strict=True))
    print(
        f"{title:<46}{mine * 1e3:8.2f} ms   pkrbot {peer * 1e3:5.0f} ms"
        f"   {peer / mine:3.0f} times (target {target})"
    )
    return peer / mine >= target


def ranking():
    """Both get their cards converted beforehand. Ours includes the check of every hand."""
    decks = np.tile(np.arange(52, dtype=np.uint8), (HANDS, 1))
    hands = np.random.default_rng(0).permuted(decks, axis=1)[:, :7].copy()
    cards = list(PEER_CARDS.values())
    peer_hands = [[cards[card] for card in hand] for hand in hands.tolist()]

    def ours():
        return odds.rank_many(hands)

    def theirs():
        return list(map(pkrbot.evaluate, peer_hands))

    orders = [np.unique(ranks(), return_inverse=True)[1] for ranks in (ours, theirs)]
    assert np.array_equal(*orders), "pkrbot orders these hands differently"
    return race(f"Rank {HANDS:,} seven-card hands", ours, theirs, RANKING_TARGET)


def peer_potential(hole, board):
    """The enumeration over pkrbot. Our own hand is ranked only once for each runout."""
    evaluate = pkrbot.evaluate
    live = [card for name, card in PEER_CARDS.items() if name not in (*hole, *board)]
    hole, board = ([PEER_CARDS[name] for name in cards] for cards in (hole, board))
    pairs = [(1 << a | 1 << b, [live[a], live[b]]) for a, b in combinations(range(len(live)), 2)]
    runouts = [(mask, board + two, evaluate(hole + board + two)) for mask, two in pairs]
    table, mine_now = [[0, 0, 0] for _ in range(3)], evaluate(hole + board)
    for held, holding in pairs:
        now = evaluate(holding + board)
        row = table[0 if mine_now > now else 1 if mine_now == now else 2]
        for mask, cards, mine in runouts:
            if not mask & held:
                later = evaluate(holding + cards)
                row[0 if mine > later else 1 if mine == later else 2] += 1
    return tuple(map(tuple, table))


def potential(hole, board):
    def ours():
        return odds.strength(hole, board).table

    def theirs():
        return peer_potential(odds.cards(hole), odds.cards(board))

    assert ours() == theirs(), "pkrbot counts another table"
    return race(f"Two-card potential of {hole} on {board}", ours, theirs, POTENTIAL_TARGET)


def other_calls():
    weights = np.random.default_rng(0).random(len(odds.HOLDINGS))
    flop = parse_cards("Jh4c3h")
    flops = cycle(parse_cards(odds.deal(3, seed)) for seed in range(50))
    three = ["AsKs", "QdJd", "7h7c"]
    for title, work, repeats in (
        (
            "One-card potential against a range",
            lambda: odds.strength("AdQc", "Jh4c3h", [weights], cards_ahead=1),
            50,
        ),
        ("Strength of all holdings", lambda: all_strengths(flop, weights), 50),
        ("Potential of all holdings, new flop", lambda: all_potentials(next(flops), weights), 50),
        ("Potential of all holdings, same flop", lambda: all_potentials(flop, weights), 50),
        ("All in before the flop, two hands", lambda: odds.all_in_equity(["AsAh", "KdKc"]), 50),
        (
            "All in, three hands and a side pot",
            lambda: odds.all_in_equity(three, "", [[0, 1, 2], [0, 1]]),
            50,
        ),
        ("Exact equity of AKs against a random hand", lambda: odds.equity(["AKs", "random"]), 1),
        ("A million sampled deals of ten hands", lambda: odds.equity(["random"] * 10), 1),
    ):
        work()
        print(f"{title:<46}{seconds(work, repeats) * 1e3:8.2f} ms")


def every_hand():
    """Each pair of lowest cards, with every five above them."""
    cards = subsets(50, 5) + 2
    fives, counts = CardSets.of(cards), np.zeros(sum(RANKS_IN_CATEGORY) + 1, np.int64)
    start = time.process_time()
    for pair in combinations(range(52), 2):
        lowest = CardSets.of(pair)
        for at in range(cards[:, 0].searchsorted(pair[1] + 1), len(fives), BATCH):
            counts += np.bincount((fives[at : at + BATCH] + lowest).ranks(), minlength=len(counts))
    print(f"\nAll {counts.sum():,} seven-card hands in {time.process_time() - start:.1f} s")
    parts = np.split(counts[1:], np.cumsum(RANKS_IN_CATEGORY)[:-1])
    found = [(part.sum(), np.count_nonzero(part)) for part in parts]
    for category, (hands, ranks) in zip(Category, found, strict=True):
        print(f"  {category:<16}{hands:>12,} hands{ranks:>7,} ranks")
    assert found == list(zip(SEVEN_CARD_HANDS, SEVEN_CARD_RANKS, strict=True)), "wrong counts"


def main():
    print(f"{'Build the tables':<46}{seconds(lambda: odds.rank_many([range(7)])) * 1e3:8.2f} ms")
    met = [ranking(), potential("AdQc", "Jh4c3h"), potential("AdQc", "Jh4h3h")]
    other_calls()
    every_hand()
    if not all(met):
        sys.exit("A speed target was missed.")


if __name__ == "__main__":
    main()
