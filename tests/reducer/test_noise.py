"""The promise that matters most: whatever the reader gets wrong, no wrong hand is verified."""

import random
from itertools import product

import pytest

from harness.pokerth.truth import differences, grade, hand_id
from harness.reducer.dealer import DECK, Referee, blind_order, deal_hands
from harness.reducer.screens import Film, Noise, hands_of, reduce, spoil

NOISES = [Noise(*rates) for rates in product((0.002, 0.01, 0.04), (0.01, 0.05, 0.15), (0, 0.004))]


def watch(seed, noise, count=3):
    rng = random.Random(seed)
    truths = deal_hands(rng, count)
    film = Film(truths, pace=rng.choice([2, 3, 5]))
    return truths, hands_of(reduce(spoil(film.frames, noise, rng)))


def replay_in_pokerkit(hand):
    """The final stacks. Cards that nobody saw are made up; they are folded or mucked."""
    stacks = {seat["seat"]: int(seat["stack"]) for seat in hand["seats"]}
    known = {seat["seat"]: seat["cards"] for seat in hand["seats"] if seat["cards"]}
    spare = [card for card in DECK if card not in sum(known.values(), hand["board"])]
    holes = {seat: known.get(seat) or [spare.pop(), spare.pop()] for seat in stacks}
    order = blind_order(list(stacks), hand["button"])
    referee = Referee(order, stacks, int(hand["small_blind"]), holes, mucking=hand["mucked"])
    for action in hand["actions"][2:]:
        assert referee.next_actor(hand["board"]) == action["seat"]
        referee.act(action["kind"], int(action["chips"]))
    assert referee.next_actor(hand["board"]) is None
    return referee.stacks()


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "noise"), list(enumerate(NOISES)))
def test_no_wrong_hand_is_verified_and_pokerkit_agrees(seed, noise):
    """`python -m benchmarks.gaps` runs this on many more seeds."""
    truths, hands = watch(seed, noise)
    played = {hand_id(truth): truth for truth in truths}
    for hand in (hand for hand in hands if hand["status"] == "verified"):
        unknown = [f"name {seat['seat']}" for seat in hand["seats"] if seat["name"] is None]
        assert differences(played.pop(hand["hand_id"]), hand) == unknown
        final = {seat["seat"]: int(seat["stack"]) + int(seat["net"]) for seat in hand["seats"]}
        assert replay_in_pokerkit(hand) == final


@pytest.mark.slow
@pytest.mark.parametrize(
    ("noise", "least"),
    [(Noise(), 1), (Noise(misread=0.05), 0.9), (Noise(dropped=0.005, misread=0.02), 0.75)],
)
def test_honesty_is_not_bought_by_verifying_little(noise, least):
    grades = [verdict for seed in range(7) for verdict in grade(*watch(seed, noise)).values()]
    assert grades.count("exact") >= least * len(grades)
