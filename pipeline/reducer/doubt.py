"""A reason why a hand is not proved."""

from typing import NamedTuple

from glyphs.values.field import SEATS, Field
from pipeline.poker.problems import Problem


class Doubt(NamedTuple):
    code: Problem
    sentence: str
    observation: int = 0
    """The play before this one is kept in the record."""
    fields: tuple[Field, ...] = ()
    """Those that may have been misread."""


UNSEEN = Doubt(Problem.START_UNSEEN, "The start of the hand was not seen.")


def too_few_players(observation: int) -> Doubt:
    return Doubt(Problem.TOO_FEW_PLAYERS, "Fewer than two players were seen.", observation)


def stack_unread(seat: int, observation: int) -> Doubt:
    sentence = f"The stack of seat {seat} could not be read."
    return Doubt(Problem.STACK_UNREAD, sentence, observation, (SEATS[seat].stack,))


def stack_disputed(seat: int) -> Doubt:
    sentence = f"The stack of seat {seat} does not follow from what was seen before."
    return Doubt(Problem.STACK_DISPUTED, sentence, fields=(SEATS[seat].stack,))


def maybe_dealt_in(seat: int, observation: int = 0) -> Doubt:
    sentence = f"It is unclear whether seat {seat} was dealt in."
    return Doubt(Problem.DEALT_IN_UNCLEAR, sentence, observation)
