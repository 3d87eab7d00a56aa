import sqlite3
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from decimal import Decimal
from multiprocessing import get_context

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from msgspec.structs import replace

from pipeline.formats.transcript import transcript
from pipeline.poker.identity import content_id
from pipeline.poker.records import Hand, Status
from pipeline.store import schema
from pipeline.store.database import StoreError, open_database
from pipeline.store.hands import Store
from tests.reducer.screens import Film, batches, reduce
from tests.reducer.test_scenes import GAME, hand


def records(*hands):
    outputs = reduce(batches(Film(hands).frames))
    return [record for record, _ in outputs if isinstance(record, Hand)]


FIRST, SECOND, THIRD = records(*GAME)


def changed(record, **changes):
    record = replace(record, **changes)
    return replace(record, id=content_id(record))


def cut(record, actions):
    return changed(record, status=Status.PARTIAL, actions=record.actions[:actions], board=())


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "100% a?b.sqlite3", evidence_budget=250) as store:
        yield store


def test_statistics_are_counts_and_chances_as_worked_out_by_hand(store):
    for record in (FIRST, SECOND, THIRD, cut(changed(FIRST, hand_id="9-9"), 5)):
        store.add(record)
    assert {p.name: (p.hands, p.net, p.stats) for p in store.players()} == {
        # The walk in the third hand is a hand and a win, but no decision.
        "P2": (3, 40, {"vpip": (1, 2), "pfr": (1, 2), "af": (0, 0), "afq": (0, 0)}),
        "P3": (3, 160, {"vpip": (1, 3), "pfr": (0, 3), "af": (1, 0), "afq": (1, 1)}),
        "P4": (3, -200, {"vpip": (1, 3), "pfr": (1, 3), "af": (0, 1), "afq": (0, 1)}),
    }
    with closing(sqlite3.connect(store.path)) as database:
        query = "SELECT name, shown_category FROM hand_players WHERE shown_rank"
        assert database.execute(query).fetchall() == [("P3", "three of a kind")]


def test_facing_only_an_all_in_is_no_chance_to_raise(store):
    play = "p2 post_sb 10, p3 post_bb 20, p2 raise 290, p3 fold"
    store.add(*records(hand(1, {2: 300, 3: 900}, 2, 10, play, {2: 320, 3: 880})))
    assert [(p.stats["vpip"], p.stats["pfr"]) for p in store.players()] == [
        ((1, 1), (1, 1)),
        ((0, 1), (0, 0)),
    ]


@pytest.mark.parametrize(
    ("other", "count"),
    [
        (changed(FIRST, table="seen by another agent"), 1),
        (changed(FIRST, seats=(replace(FIRST.seats[0], cards=("Ac", "Ad")), *FIRST.seats[1:])), 1),
        (cut(FIRST, 4), 1),
        (changed(FIRST, hand_id="1-2"), 2),
        (changed(FIRST, site="Elsewhere"), 2),
        (changed(FIRST, seats=(replace(FIRST.seats[0], name="Q"), *FIRST.seats[1:])), 2),
        (changed(FIRST, seats=(replace(FIRST.seats[0], stack=Decimal(7000)), *FIRST.seats[1:])), 2),
        # The first hand of another run: the same players and stacks, but another deal.
        (changed(FIRST, board=("3c", *FIRST.board[1:])), 2),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_which_records_are_one_hand(store, other, count, order):
    for record in (FIRST, other)[::order] * 2:
        store.add(record)
    assert len(list(store.hands())) == count
    assert store.counts()[Status.PARTIAL] == 0


def test_the_oldest_frames_give_way_and_their_hands_stay(store):
    partials = [cut(changed(FIRST, hand_id=f"1-{number}"), 3) for number in range(4)]
    for record in partials:
        store.add(record, bytes(100))
    assert [bool(store.evidence(record)) for record in partials] == [False, False, True, True]
    assert store.counts()[Status.PARTIAL] == 4


def add_many(path):
    with Store(path) as store:
        return sum(store.add(changed(FIRST, hand_id=f"1-{number}")) for number in range(40))


def test_several_processes_create_and_fill_one_store(tmp_path):
    with ProcessPoolExecutor(3, get_context("spawn")) as pool:
        assert sum(pool.map(add_many, [tmp_path / "store"] * 3)) == 40


def test_the_migrations_build_the_schema(tmp_path):
    with open_database(tmp_path / "store").connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


def test_a_newer_or_foreign_store_is_refused_and_left_alone(tmp_path):
    newer, foreign = tmp_path / "newer", tmp_path / "foreign"
    with Store(newer), closing(sqlite3.connect(newer, isolation_level=None)) as database:
        database.execute("UPDATE alembic_version SET version_num = '99'")
    foreign.write_text("not a database " * 99)
    for path, message in ((newer, "newer Railbird"), (foreign, "not a database")):
        before = path.read_bytes()
        with pytest.raises(StoreError, match=message):
            Store(path)
        assert path.read_bytes() == before


def test_the_transcript_gives_seconds_increments_and_the_pot():
    seats = (replace(SECOND.seats[0], name="a\nb"), *SECOND.seats[1:])
    assert transcript(replace(SECOND, seats=seats)).split("-" * 40 + "\n")[1:4] == [
        "2 a�b ( 990 in chips ) Button\n3 P3 ( 1170 in chips )\n4 P4 ( 840 in chips )\n",
        "0.0- P3 posts SB of 10\n0.0- P4 posts BB of 20\n0.5- a�b raises 55 to 75\n"
        "0.3- P3 folds\n0.3- P4 folds\n",
        "Uncalled bet (55) returned to a�b\nMain pot:\na�b wins pot (50)\n",
    ]
