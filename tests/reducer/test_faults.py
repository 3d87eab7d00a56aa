"""Misreadings, lost frames, restarts and stalls make hands partial, never wrong.

`python -m benchmarks.gaps` is the same search, made long.
"""

from functools import cache

import msgspec
import pytest

from harness.reducer import search
from harness.reducer.cash import FULL, STACKS_ONLY, TOTAL_ONLY, film, read_back
from harness.reducer.cash_hands import steals, written
from harness.reducer.screens import RULES, batches
from harness.reducer.tape import Overlay, practised
from pipeline.messages import FieldBatch, FieldEvent
from pipeline.poker.records import BettingRecord
from pipeline.reducer.config import TableConfig
from pipeline.reducer.table import Reducer
from tests.histories.cases import PLAIN
from tests.histories.texts import one
from tests.reducer.test_scenes import FILM, frames_where

HEADS_UP = {1: 300, 2: 400}
BLINDS = [(1, "sb", 1), (2, "bb", 2)]
RAISE = written(HEADS_UP, BLINDS, "1 raise 5, 2 fold", {1: 4}, button=1)
WALK = written(HEADS_UP, BLINDS, "1 fold", {2: 2}, button=1)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "PokerTH",
        "full, any posts",
        "total only, heads-up steals",
        "stacks only, steals",
        "gross pot, fast fold",
    ],
)
def test_no_disturbance_gives_a_wrong_verified_hand_or_one_twice(name):
    tape = search.tapes(seed=1)[name]()
    assert tape.verified[0] > 0
    for _, trial in search.trials(tape, name, len(search.KINDS)):
        assert trial.errors == [], trial.what


@cache
def tape_of(look, *hands):
    return practised(hands, look)


def when(tape, field, value):
    """The first batch that says so."""
    event = FieldEvent(field, value)
    return next(index for index, batch in enumerate(tape.batches) if event in batch.events)


@pytest.mark.parametrize("fault", ["lost", "frozen", "edited"])
def test_a_raise_that_went_back_unseen_is_not_taken_for_a_call(fault):
    tape = tape_of(FULL, RAISE)
    (hand,) = tape.play(fault, when(tape, "1.label", "raise"), when(tape, "1.stack", "2.98"))
    assert hand.problem_codes[0] == "amount_unsure"


@pytest.mark.parametrize("look", [TOTAL_ONLY, STACKS_ONLY], ids=["total only", "stacks only"])
@pytest.mark.parametrize("fault", ["restarted", "frozen"])
def test_a_raise_heads_up_is_not_taken_for_the_big_blind(look, fault):
    tape = tape_of(look, RAISE)
    for resume in range(when(tape, "1.label", "raise"), when(tape, "2.label", "fold")):
        assert tape.errors(fault, 1, resume) == []


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["lost", "frozen", "edited"])
def test_what_a_hand_unseen_cost_is_not_added_to_the_next_ones_blinds(fault):
    tape = tape_of(STACKS_ONLY, *steals(2, 7, players=2)[5:])
    cut = when(tape, "2.card1", "back")
    for resume in range(cut + 4, cut + 26, 2):
        assert tape.errors(fault, cut, resume) == []


def test_a_stack_that_jumps_back_to_its_start_is_no_raked_payout():
    tape = tape_of(STACKS_ONLY, WALK)
    for cut in range(when(tape, "1.label", "fold"), when(tape, "2.label", "winner") + 2):
        assert tape.errors("looped", cut, 0) == []


def test_a_street_and_a_check_with_a_brief_label_are_told_in_their_own_frame():
    checked_down = PLAIN.partition("*** HOLE")[0] + (
        """*** HOLE CARDS ***
        C: folds
        A: calls $1
        B: checks
        *** FLOP *** [2c 7d Jh]
        A: checks
        B: checks
        *** TURN *** [2c 7d Jh] [9s]
        A: checks
        B: folds
        A collected $4 from pot
        *** SUMMARY ***
        Total pot $4 | Rake $0"""
    )
    frames = film([one(checked_down)], FULL)
    told = [r for r in read_back(batches(frames)) if isinstance(r, BettingRecord)]
    assert len(told) == 9
    for record in told:
        at, action = round(record.time.timestamp() * 10), record.action
        if not action or action.kind == "check":
            field = f"{action.seat}.label" if action else f"board{len(record.board)}"
            assert not frames[at - 1][field] and frames[at][field], record


def largest_state(frames, flicker, count):
    """In bytes, of a table that stalls after these frames while some fields come and go."""
    reducer, sent = Reducer(TableConfig("Site", "table", (), RULES)), batches(frames)[:-1]
    for batch in sent:
        reducer.feed(batch)
    sizes, last = [], sent[-1]
    for step in range(1, count):
        events = tuple(FieldEvent(f, frames[-1][f] if step % 2 else None) for f in flicker)
        reducer.feed(FieldBatch(last.seq + step, last.time_ms + 500 * step, events))
        sizes.append(len(msgspec.msgpack.encode(reducer.state)))
    return max(sizes)


def test_a_table_that_stalls_after_a_hand_keeps_nothing_of_the_wait():
    assert largest_state(FILM.frames, ["2.name"], 1000) < 5000


@pytest.mark.slow
def test_a_table_that_stalls_in_a_hand_keeps_a_bounded_state():
    frames = FILM.frames[: frames_where(board4="Qs")[0]]
    assert largest_state(frames, list(frames[-1]), 500) < 450_000  # it is sent 800,000


@pytest.mark.parametrize(
    ("seed", "name", "fault"),
    [
        (3, "full, any posts", ("restarted", 210, 213)),  # its stub has names and no stacks
        (5, "full, heads-up steals", ("looped", 143, 177)),  # an earlier hand seems to pay it
        (6, "gross pot", ("restarted", 87, 89)),  # both parts are partial
        (4, "tournament", ("lost", 21, 58)),  # a raise passes for the big blind
        (3, "full, heads-up steals", ("frozen", 146, 237)),  # a later hand seems to pay this one
    ],
)
def test_faults_that_the_long_search_found(seed, name, fault):
    assert search.tapes(seed)[name]().errors(*fault) == []


def test_a_winner_whose_stack_is_not_paid_until_the_next_hand_is_over():
    tape = search.tapes(5)["tournament"]()
    late = Overlay(7400, 9900, {"2.stack": "183960"})
    assert search.falsehoods(tape.truths, tape.play_with(late)) == []
