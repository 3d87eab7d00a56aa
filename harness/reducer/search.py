"""A seeded search for hands that are verified and wrong."""

import random
from bisect import bisect_left
from functools import cache, partial
from itertools import cycle, islice, zip_longest
from typing import NamedTuple

from harness import samples
from harness.reducer import overlays
from harness.reducer.cash import GROSS_POT, LOOKS
from harness.reducer.cash_hands import dealt, session, steals
from harness.reducer.dealer import deal_hands
from harness.reducer.falsehoods import falsehoods
from harness.reducer.tape import FAULTS, filmed, logged, practised
from pipeline.poker.betting import AGGRESSIVE, Kind
from pipeline.poker.records import Hand

OVERLAYS = {
    "misread": overlays.misread,
    "paid late": overlays.paid_late,
    "frozen picture": overlays.frozen_picture,
    "covered seat": overlays.covered_seat,
}
KINDS = [*["misread"] * 8, *list(OVERLAYS)[1:] * 2, "covered seat", "edited", "spliced", *FAULTS]
"""In the proportions in which they are tried."""


def tapes(seed):
    """By name, functions that make a tape."""
    found = {
        "PokerTH": lambda: recorded((samples.SIX_HANDED, samples.SHORT_STACKS)[seed % 2]),
        "tournament": lambda: logged(deal_hands(random.Random(seed), 6)),
        "gross pot": lambda: practised(session(seed, 10, 3), GROSS_POT),
        "gross pot, fast fold": lambda: practised(session(seed, 10, 3, True), GROSS_POT),
    }
    for name, look in LOOKS.items():
        for title, hands in {
            "any posts": partial(dealt, seed, 4, regulars=bool(seed % 2)),
            "raked": partial(session, seed, 5, 4),
            "heads-up steals": partial(steals, seed, 10, 2),
            "steals": partial(steals, seed, 8, 3 + seed % 3),
        }.items():
            found[f"{name}, {title}"] = lambda hands=hands, look=look: practised(hands(), look)
    return found


@cache
def recorded(name):
    return filmed(samples.frames(name), samples.truth(name))


class Trial(NamedTuple):
    what: object
    """Enough to play it again."""
    errors: list
    unprovable: list
    """Misreadings of a fact that nothing else on the screen shows, which no rule could catch."""


def trials(tape, seed, count):
    for number, kind in enumerate(islice(cycle(KINDS), count)):
        yield kind, trial(tape, kind, random.Random(f"{seed} {number}"))


def trial(tape, kind, rng):
    if kind not in OVERLAYS:
        cut, resume = tape.any_place(rng)
        if kind == "spliced":
            kind, resume = "edited", rng.randrange(len(tape.batches))
        return Trial((kind, cut, resume), tape.errors(kind, cut, resume), [])
    overlay = OVERLAYS[kind](tape, rng)
    found = falsehoods(tape.truths, tape.play_with(overlay))
    copied = [error for error in found if _has_one_witness(tape, kind, overlay, error)]
    return Trial((kind, overlay), [error for error in found if error not in copied], copied)


def _has_one_witness(tape, kind, overlay, error):
    """Whether nothing but the spoilt fields ever showed the fact that is wrong."""
    if kind == "covered seat":  # blank cards at a seat that is otherwise in view look mucked
        is_in_view = not any(field.endswith(".stack") for field in overlay.fields)
        return error.detail.startswith("shown") if is_in_view else _left_unseen(tape, overlay)
    if kind == "paid late" and error.truth:  # a stale stack, of a player who puts in nothing
        (seat,) = (int(field.partition(".")[0]) for field in overlay.fields)
        return error.fact == "stack" and not _was_seen_to_move(tape, error.truth, seat)
    if kind != "misread":
        return False
    ((field, value),) = overlay.fields.items()
    seat, _, role = field.rpartition(".")
    match error.fact:
        case "name":
            return role == "name"
        case "card":
            return role.startswith(("card", "board")) and value not in (None, "", "back")
        case "number":
            return role in ("hand", "game")
        case "limit":
            return role == "stakes"
        case "stack":
            return role == "stack" and not _was_seen_to_move(tape, error.truth, int(seat))
        case "action":
            draws_bets = any(name.endswith(".bet") for name in tape.screens[0])
            return role == "stack" and not draws_bets and _is_uncalled(error, int(seat))
    return False


def _left_unseen(tape, overlay):
    """Whether the player left while hidden, which looks the same as leaving earlier."""
    later = tape.screens[bisect_left(tape.times, overlay.stop_ms) - 1]
    return all(later.get(field) == "" for field in overlay.fields if field.endswith(".stack"))


def _is_uncalled(error, seat):
    """Whether the first wrong action is a bet or a raise that nobody called in full."""
    paid = [action for action in error.truth.actions if action.chips]
    last = [action for action in paid if action.kind in AGGRESSIVE][-1:]
    returned_to = {share.seat for share in error.truth.returned}
    return any(
        repr((one.street, seat, one.kind, one.chips))[:-1] in error.detail
        for one, following in zip_longest(paid, paid[1:])
        if one.seat == seat and one.kind in AGGRESSIVE
        if following is None
        or following.kind is Kind.RAISE
        or (one in last and seat in returned_to)
    )


def _was_seen_to_move(tape, truth, seat):
    if isinstance(truth, Hand):
        return any(action.chips for action in truth.actions if action.seat == seat)
    # A tournament's stacks carry on, but its first hand begins with the blinds already out.
    played = [h for h in tape.truths[: tape.truths.index(truth) + 1] if h["game"] == truth["game"]]
    actions = [action for hand in played for action in hand["actions"]][2:]
    return any(action["chips"] for action in actions if action["seat"] == seat)
