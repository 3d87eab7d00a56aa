"""The same questions, answered one case at a time with phevaluator."""

from itertools import combinations

from phevaluator import evaluate_cards

DECK = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]


def rank(*cards):
    return 7463 - evaluate_cards(*cards)


def rest(*seen):
    return [card for card in DECK if card not in seen]


def shares(holes, board, pot=None, dead=()):
    """Each player's average share of the pot over every runout."""
    pot = range(len(holes)) if pot is None else pot
    seen = [*board, *dead, *(card for hole in holes for card in hole)]
    runouts = list(combinations(rest(*seen), 5 - len(board)))
    totals = [0] * len(holes)
    for runout in runouts:
        ranks = {player: rank(*holes[player], *board, *runout) for player in pot}
        winners = [player for player in pot if ranks[player] == max(ranks.values())]
        for player in winners:
            totals[player] += 1 / len(winners)
    return [total / len(runouts) for total in totals]
