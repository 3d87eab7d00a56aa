"""One hand of fixed-limit between strategies, played and then proved like any other."""

import random
from collections.abc import Mapping
from typing import NamedTuple, Self

from msgspec.structs import replace

from pipeline.arena.entrants import Entrant
from pipeline.models.evaluation import Evaluation
from pipeline.models.experience import Experience
from pipeline.models.orders import QUICK_RUNOUTS
from pipeline.models.spots import CALL, FOLD, RAISE, Decision, PlaySoFar
from pipeline.odds.cards import FULL_BOARD, MOST_PLAYERS, NAMES, names_of
from pipeline.poker.betting import BOARD_SIZE, Betting
from pipeline.poker.money import UNITS
from pipeline.poker.parsed_hand import ParsedHand, Step
from pipeline.poker.pots import settle
from pipeline.poker.ranks import rank_hand
from pipeline.poker.records import CHIPS, Hand, Source, Status
from pipeline.poker.rules import HouseRules, Limit
from pipeline.poker.verify import verify

SITE, TAG = "Arena", "arena"
SMALL_BLIND, BIG_BLIND = 5 * UNITS, 10 * UNITS
STACK = 100 * BIG_BLIND  # at the start of every hand; the betting can take 24 big blinds

_PREFLOP_RUNOUTS = 150


class DuplicateDeal(NamedTuple):
    holes: tuple[tuple[int, ...], ...]
    """From the small blind round the table."""
    board: tuple[int, ...]
    seed: int
    """Seeds the players' mixed choices, so that these are duplicated too."""

    @classmethod
    def shuffled(cls, rng: random.Random) -> Self:
        cards = rng.sample(range(len(NAMES)), FULL_BOARD + 2 * MOST_PLAYERS)
        board, rest = cards[:FULL_BOARD], cards[FULL_BOARD:]
        return cls(
            tuple(zip(rest[::2], rest[1::2], strict=True)), tuple(board), rng.getrandbits(64)
        )


class ArenaTable(NamedTuple):
    name: str
    players: Mapping[int, Entrant]
    """By seat, from the small blind round the table."""
    experience: Mapping[int, Experience]
    population: Experience

    def play(self, deal: DuplicateDeal, hand_id: str) -> tuple[Hand, list[Decision]]:
        stacks = [(seat, STACK) for seat in self.players]
        state, posts = Betting.start(
            stacks, SMALL_BLIND, BIG_BLIND, HouseRules(), Limit.FIXED_LIMIT
        )
        holes = dict(zip(self.players, deal.holes, strict=False))
        models = {entrant.model for entrant in self.players.values()}
        readers = {model: model(self.experience, self.population) for model in models}
        so_far, rng = PlaySoFar.opening(state), random.Random(deal.seed)
        decisions, steps = [], []
        while not state.is_over:
            state = state.collect() if state.turn is None else state
            spot = so_far.spot(state, deal.board)
            entrant = self.players[spot.seat]
            boards = QUICK_RUNOUTS if spot.board else _PREFLOP_RUNOUTS
            triple = entrant.choose(
                Evaluation(spot, holes[spot.seat], readers[entrant.model], boards)
            )
            (response,) = rng.choices((FOLD, CALL, RAISE), list(triple))
            if response == RAISE:
                state, move = state.raise_to(state.raise_range()[0])
            else:
                state, move = state.fold() if response == FOLD else state.check_or_call()
            for reader in readers.values():
                reader.see(spot, response)
            so_far = spot.then(response)
            decisions.append(Decision(spot, response))
            steps.append(Step(move.street, move.seat, move.kind, move.chips))
        parsed = ParsedHand(
            source=Source.ARENA,
            site=SITE,
            table=self.name,
            hand_id=hand_id,
            currency=CHIPS,
            limit=Limit.FIXED_LIMIT,
            max_seats=len(stacks),
            button=state.players[state.game.button].seat,
            small_blind=SMALL_BLIND,
            big_blind=BIG_BLIND,
            names={seat: entrant.name for seat, entrant in self.players.items()},
            stacks=dict(stacks),
            holes={seat: names_of(hole) for seat, hole in holes.items()},
            posts=[(post.seat, post.kind, post.chips) for post in posts],
            steps=steps,
            boards=[names_of(deal.board[: BOARD_SIZE[state.street]])],
        )
        return _proved(parsed, state), decisions


def _proved(parsed: ParsedHand, end: Betting) -> Hand:
    showdown = end.contenders if len(end.contenders) > 1 else []
    ranks = {p.seat: rank_hand(parsed.holes[p.seat] + parsed.boards[0]).rank for p in showdown}
    settlement = settle(end, ranks, chip=UNITS)
    assert settlement is not None
    hand = verify(replace(parsed, final_stacks=settlement.stacks))
    assert hand.status is Status.VERIFIED, hand.problems
    return replace(hand, tags=(TAG,))
