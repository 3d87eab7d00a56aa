"""Starting stacks that an earlier reading disagrees with.

The rules prove a stack by how it changes. One that stays the same all through a hand has only its
reading to go on, so nothing may speak against that.
"""

from collections.abc import Iterator
from itertools import accumulate

from pipeline.poker.records import Hand
from pipeline.reducer.deal.blinds import level_of
from pipeline.reducer.deal.first_bets import Doubt, Start
from pipeline.reducer.observe.names import is_same_player
from pipeline.reducer.observe.timeline import Timeline
from pipeline.reducer.previous_hands import Past
from pipeline.reducer.prove.proof import Proof

_LONGEST_REACH = 10  # hands; by then every stack has moved


def unvouched(seat: int) -> str:
    return f"The stack of seat {seat} does not follow from what was seen before."


def stack_doubts(
    whole: Timeline, start: Start, proof: Proof, hand: Hand, past: Past
) -> Iterator[Doubt]:
    """`whole` includes what was seen before the deal."""
    course, stacks = proof.best, dict(start.deal.stacks)
    is_cash = course.end.betting.game.rules.cash
    expected = None if is_cash else _carried(hand, stacks, past)
    for place, (seat, chips) in enumerate(stacks.items()):
        pairs = zip(proof.views, course.positions, strict=True)
        seen = {view.stacks[place] for view, at in pairs if view.stacks[place] == at.stacks[place]}
        paid = [move.chips for move in course.end.moves if move.seat == seat and move.chips]
        if len(seen) > 1:
            continue
        if expected is not None:
            is_disputed = expected.get(seat, chips) != chips
        elif paid and is_cash:
            earlier = _earlier_stacks(whole, start, seat, proof) - seen
            steps = {chips - total for total in accumulate(paid, initial=0)}
            is_disputed = bool(earlier) and earlier.isdisjoint(steps)
        else:
            stack = next(player.stack for player in hand.seats if player.seat == seat)
            is_disputed = (seat, stack) in past.doubted_stacks
        if is_disputed:
            yield Doubt(unvouched(seat), 0, seat)


def _carried(hand: Hand, stacks: dict[int, int], past: Past) -> dict[int, int] | None:
    """Where no chips come or go, the stacks that the last verified hand allows."""
    if (carried := past.stacks_for(hand.hand_id)) is not None:
        return carried
    then, now = level_of(past.number), level_of(hand.hand_id)
    if not (then and now and then.game == now.game and 0 < now.hand - then.hand <= _LONGEST_REACH):
        return None
    old = dict(past.stacks)
    if sum(old.values()) == sum(stacks.values()):
        return stacks
    return old if old.keys() == stacks.keys() == past.stayers(hand) else None


def _earlier_stacks(whole: Timeline, start: Start, seat: int, proof: Proof) -> set[int | None]:
    """What the same player's stack read, up to the deal."""
    screens = [whole.before, *(at.screen for at in whole.snapshots[: start.dealt.stop])]
    found: set[int | None] = set()
    name = None
    for screen in screens:
        if now := screen.get(f"{seat}.name"):
            found, name = found if is_same_player(name or now, now) else set(), now
        found = found if screen else set()  # the table was out of sight
        found.add(proof.scale.exact(screen.get(f"{seat}.stack")))
    return found - {None}
