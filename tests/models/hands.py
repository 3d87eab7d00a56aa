"""Hands from a short script, proved by the rules."""

from msgspec.structs import replace

from pipeline.models.experience import Experience
from pipeline.models.spots import decisions_of
from pipeline.odds.cards import parse_cards
from pipeline.odds.ranges import holding_index
from pipeline.poker.betting import Betting
from pipeline.poker.money import UNITS
from pipeline.poker.parsed_hand import ParsedHand, Step
from pipeline.poker.records import Source, Status
from pipeline.poker.rules import HouseRules, Limit
from pipeline.poker.verify import verify
from railbird import odds

NAMES = ("Sam", "Bea", "Uma", "Hal", "Cy", "Dee")
"""From the small blind, who has seat 1, round the table. The blinds are 1 and 2."""


def played(script, holes=None, board="", players=3, stacks=None, limit=Limit.NO_LIMIT, hero=None):
    """`script` has f for a fold, c for a check or call, and a number for a raise to that total."""
    stacks = {seat: UNITS * chips for seat, chips in enumerate(stacks or [200] * players, 1)}
    state, posts = Betting.start(list(stacks.items()), UNITS, 2 * UNITS, HouseRules(), limit)
    steps = []
    for word in script.replace("/", " ").split():
        state = state.collect() if state.turn is None else state
        if word.isdigit():
            state, move = state.raise_to(int(word) * UNITS)
        else:
            state, move = state.fold() if word == "f" else state.check_or_call()
        steps.append(Step(*move[:4]))
    hand = verify(
        ParsedHand(
            source=Source.PHH,
            site="Home",
            hand_id="7",
            limit=limit,
            hero=hero,
            button=state.players[state.game.button].seat,
            small_blind=UNITS,
            big_blind=2 * UNITS,
            names=dict(zip(stacks, NAMES, strict=False)),
            stacks=stacks,
            holes={seat: odds.cards(cards) for seat, cards in (holes or {}).items()},
            posts=[(post.seat, post.kind, post.chips) for post in posts],
            steps=steps,
            boards=[odds.cards(board)],
        )
    )
    assert hand.status is Status.VERIFIED, hand.problems
    return hand


def renamed(hand, seat, name):
    seats = [replace(s, name=name) if s.seat == seat else s for s in hand.seats]
    return replace(hand, seats=tuple(seats))


def spots(hand):
    return [decision.spot for decision, _ in decisions_of(hand)]


def reader_of(model, learned=None):
    if learned is None:
        return model({}, Experience())
    players = {seat: Experience(learned._players[name]) for seat, name in enumerate(NAMES, 1)}
    return model(players, Experience(learned._population))


def following(reader, hand, decisions=None):
    for decision, _ in list(decisions_of(hand))[:decisions]:
        reader.see(*decision)
    return reader


def at(cards):
    return holding_index(parse_cards(cards))
