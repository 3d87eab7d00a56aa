"""The deal and the possible posts of a hand."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from glyphs.values.amounts import Amount
from glyphs.values.field import SEATS
from pipeline.poker.problems import Problem
from pipeline.reducer.deal.any_posts import any_posts
from pipeline.reducer.deal.deal import Start
from pipeline.reducer.deal.levels import Level
from pipeline.reducer.deal.two_blinds import two_blinds
from pipeline.reducer.doubt import Doubt
from pipeline.reducer.observe.stakes import Blinds, TableStakes, other_game
from pipeline.reducer.observe.timeline import Timeline


class Carried(NamedTuple):
    """What earlier hands say about this one. Any of it may be unknown."""

    blinds: Blinds | None
    stacks: Mapping[int, int] | None
    levels: Sequence[Level]


def find_start(
    timeline: Timeline, stakes: TableStakes, number: str | None, carried: Carried
) -> Start | Doubt:
    if game := other_game(timeline, stakes.config.title):
        return Doubt(Problem.OTHER_GAME, f"The table plays {game}, and only Texas hold'em is read.")
    stacks = (timeline.latest(SEATS[seat].stack) for seat in timeline.seats)
    in_blinds = any(isinstance(stack, Amount) and stack.in_blinds for stack in stacks)
    if in_blinds and stakes.decoder.big_blind is None:
        sentence = "The stacks are shown in big blinds, and the stakes were not read."
        return Doubt(Problem.STAKES_UNREAD, sentence)
    if stakes.config.rules.posts == "any":
        return any_posts(timeline, stakes, carried.blinds)
    return two_blinds(timeline, stakes, number, carried.stacks, carried.levels)
