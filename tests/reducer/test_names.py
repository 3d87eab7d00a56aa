"""How sure and unsure readings of a seat's name, over one hand or several, become records."""

from decimal import Decimal

import pytest
from msgspec.structs import replace

from harness import samples
from harness.reducer.screens import Film, batches, reduce
from pipeline.messages import FieldBatch, FieldEvent, Rereading
from pipeline.poker.records import Hand, Respelling, Seat, Status
from pipeline.reducer.emit.roster import MOST_DEPARTED, MOST_HANDS, Roster
from pipeline.reducer.observe.names import name_at
from pipeline.reducer.observe.timeline import Moment, Timeline


def reading(text):
    """A question mark in front makes it unsure."""
    return text.removeprefix("?"), not text.startswith("?")


@pytest.mark.parametrize(
    ("seconds", "name"),
    [
        ({"Inès": 9}, "Inès"),
        ({"?lnès": 9}, "?lnès"),
        ({"?lnès": 8, "Inès": 1}, "Inès"),
        ({"?lnès": 2, "?Inès": 7}, "?Inès"),
        ({"?Inès": 2, "Inès": 7}, "Inès"),
        ({"?lnès": 8, "lnès": 1}, "?lnès"),
        ({"lnès": 2, "Inès": 7}, "?Inès"),
        ({"?Wild Bi": 8, "Wild Bill": 1}, "Wild Bill"),
        ({"Wild Bi": 8, "Wild Bill": 1}, "?Wild Bill"),
    ],
)
def test_one_hand_s_readings_give_one_name(seconds, name):
    assert name_of(seconds) == reading(name)


@pytest.mark.parametrize("names", [("Bot 1", "Bot 10"), ("?Bot 1", "Bot 2"), ("?Bob", "Boris")])
def test_unlike_names_in_one_hand_give_none(names):
    assert name_of(dict.fromkeys(names, 4)) == (None, False)


def name_of(seconds):
    sent, now = [], 0
    for text, lasting in seconds.items():
        value, is_sure = reading(text)
        sent.append(FieldBatch(10 * now, 1000 * now, (FieldEvent("1.name", value, 1, is_sure),)))
        now += lasting
    timeline = Timeline.of({}, sent, Moment(10 * now, 1000 * now))
    assert name_at(timeline.steadied(), 1) == name_at(timeline, 1)
    return name_at(timeline, 1)


def settle(roster, number, text, stack=100):
    name, is_sure = reading(text)
    seats, unsure = (Seat(1, name, Decimal(stack), net=Decimal(0)),), () if is_sure else (1,)
    hand = Hand(
        site="S", table="t", hand_id=None, id=str(number), status=Status.VERIFIED, currency="USD"
    )
    return roster.settle(replace(hand, seats=seats, unsure_names=unsure))


def in_the_end(texts, stacks):
    roster, names = Roster(), {}
    for number, (text, stack) in enumerate(zip(texts, stacks, strict=True)):
        hand = settle(roster, number, text, stack)
        names[hand.id] = "?" * len(hand.unsure_names) + hand.seats[0].name
        names |= {earlier: one.name for one in hand.respellings for earlier in one.hands}
    return list(names.values())


@pytest.mark.parametrize(
    ("texts", "name"),
    [
        (["?lnès", "?Ines", "Inès"], "Inès"),
        (["Inès", "?lnès", "?lnes"], "Inès"),
        (["?bom_2", "born_2", "?bom_2"], "born_2"),
        (["?Wild B", "?Wild Bi…", "Wild Bill"], "Wild Bill"),
        (["Wild Bill", "Wild", "Wild"], "Wild Bill"),
    ],
)
def test_one_sure_reading_settles_all_of_a_player_s_hands(texts, name):
    assert in_the_end(texts, [100] * 3) == [name] * 3


@pytest.mark.parametrize(
    ("texts", "stacks"),
    [
        (["lnès", "Inès"], [100, 100]),
        (["?MrBlue", "MrBlonde"], [100, 100]),
        (["?Bot 1", "Bot 10"], [100, 100]),
        (["?John", "Johnny"], [100, 80]),
        (["Johnny", "John"], [100, 80]),
        (["?lnès", "Zoë", "Inès"], [100, 100, 100]),
    ],
)
def test_the_next_player_in_a_seat_settles_nothing(texts, stacks):
    assert in_the_end(texts, stacks) == texts


def test_a_rereading_reaches_a_player_who_has_left_and_only_that_one():
    roster = Roster()
    for number, text in enumerate(["?Oleg", "?Oleg", "?Zoe"]):
        settle(roster, number, text)
    roster.hear((Rereading("1.name", "Oleg", "OIeg"), Rereading("2.name", "Zoe", "Zoë")))
    assert settle(roster, 3, "Ben").respellings == (Respelling(1, "OIeg", ("0", "1")),)
    assert settle(roster, 4, "Ben").respellings == ()


def test_what_waits_for_a_sure_reading_is_bounded():
    roster = Roster()
    for number in range(500):
        settle(roster, number, f"?P{min(number, 200):03}")
    assert (len(roster.departed), len(roster.seated[1].unsure_in)) == (MOST_DEPARTED, MOST_HANDS)


def test_a_table_s_later_hand_respells_its_earlier_one_across_jobs():
    game = samples.truth(samples.SHORT_STACKS)[:2]
    film = Film([hand | {"holes": {1: hand["seats"][0]["cards"] or ("2c", "3d")}} for hand in game])
    sent = batches(film.frames)
    for at, batch in enumerate(sent):
        if batch.seq <= film.starts[1]:
            misread = (
                FieldEvent(e.field, "lnès", 0.8, False) if e.value == "Inès" else e
                for e in batch.events
            )
            sent[at] = replace(batch, events=tuple(misread))
    outputs = reduce(sent, through_bytes=True)
    first, second = (record for record, *_ in outputs if isinstance(record, Hand))
    (seat,) = (seat.seat for seat in first.seats if seat.name == "lnès")
    assert (first.status, first.unsure_names) == (Status.VERIFIED, (seat,))
    assert (second.unsure_names, second.respellings) == (
        (),
        (Respelling(seat, "Inès", (first.id,)),),
    )
