"""Ways in which a table can be misread for a long time, while its frames keep coming."""

from decimal import Decimal
from itertools import pairwise

from glyphs.values.field import parse_field
from harness.reducer.screens import AMOUNTS, misreading
from harness.reducer.tape import Overlay
from pipeline.reducer.observe.screen import seats_of


def misread(tape, rng):
    """One field has one wrong value, for as long as it shows the same, or from some time on."""
    while True:
        at = rng.randrange(len(tape.batches))
        screen = tape.screens[at]
        # Mostly a field that has just changed, since most others are blank or never change.
        news = [event.field for event in tape.batches[at].events if event.value]
        fields = news if rng.random() < 0.7 else list(screen)
        if fields and screen.get(field := rng.choice(fields)) is not None:
            is_digit = field.endswith((*AMOUNTS, "hand")) and screen[field] and rng.random() < 0.6
            wrong = _with_other_digit(screen[field], rng) if is_digit else None
            if (wrong := wrong or misreading(field, screen, rng)) != screen[field]:
                break
    start_ms, stop_ms = _standing(tape, field, at)
    return Overlay(tape.times[at] if rng.random() < 0.3 else start_ms, stop_ms, {field: wrong})


def paid_late(tape, rng):
    """Chips reach a stack late, or not until it next changes."""
    rises = [
        (at, field)
        for at, (was, now) in enumerate(pairwise(tape.screens), 1)
        for field in (event.field for event in tape.batches[at].events)
        if field.endswith(".stack") and was.get(field) and now[field]
        if Decimal(now[field]) > Decimal(was[field])
    ]
    at, field = rng.choice(rises)
    start_ms, stop_ms = _standing(tape, field, at)
    late_ms = min(stop_ms, start_ms + _duration_ms(rng, 20_000))
    return Overlay(start_ms, late_ms, {field: tape.screens[at - 1][field]})


def frozen_picture(tape, rng):
    """The same picture keeps coming, at the usual rate."""
    at = _any_moment(tape, rng)
    return Overlay(tape.times[at], tape.times[at] + _duration_ms(rng, 20_000), tape.screens[at])


def covered_seat(tape, rng):
    """A box hides a seat's cards, or all of it. That may read as unreadable, or as blank."""
    at = _any_moment(tape, rng)
    screen = tape.screens[at]
    seats = seats_of(map(parse_field, screen))
    taken = [seat for seat in seats if screen.get(f"{seat}.stack")]
    seat = rng.choice(taken or seats or [1])
    parts = ["card1", "card2", "own_cards"]
    parts += rng.choice([[], ["label", "name"], ["label", "name", "stack"]])
    parts += ["bet", "marker"] * (len(parts) > 5 and rng.random() < 0.5)
    fields = [field for part in parts if (field := f"{seat}.{part}") in screen]
    stop_ms = tape.times[at] + _duration_ms(rng, 20_000)
    return Overlay(tape.times[at], stop_ms, dict.fromkeys(fields, rng.choice([None, ""])))


def _any_moment(tape, rng):
    """Half of the time just before a deal, where a player is most easily missed."""
    deals = [
        at
        for at, (was, now) in enumerate(pairwise(tape.screens))
        if any(v == "back" != was.get(f) for f, v in now.items() if f.endswith(".card1"))
    ]
    if rng.random() < 0.5:
        return rng.randrange(len(tape.batches))
    return max(0, rng.choice(deals or [0]) - rng.randrange(12))


def _duration_ms(rng, longest_ms):
    return int(200 * (longest_ms / 200) ** rng.random())


def _standing(tape, field, at):
    """From when until when a field shows what it does at a batch."""
    value, count = tape.screens[at][field], len(tape.screens)
    start = next((i + 1 for i in range(at, -1, -1) if tape.screens[i].get(field) != value), 0)
    stop = next((i for i in range(at, count) if tape.screens[i].get(field) != value), None)
    return tape.times[start], tape.times[stop] if stop else tape.times[-1] + 1


def _with_other_digit(text, rng):
    place = rng.choice([place for place, sign in enumerate(text) if sign.isdigit()])
    return str(Decimal(text[:place] + rng.choice("0123456789") + text[place + 1 :]))
