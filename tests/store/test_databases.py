"""Where SQLite and PostgreSQL differ, or have limits, the store answers alike."""

import json
import sqlite3
from decimal import Decimal

import psycopg
import pytest
from msgspec.structs import replace
from sqlalchemy import event

from pipeline.store.database import StoreError, writing
from pipeline.store.hands import HandStore
from pipeline.store.rows import derive
from pipeline.store.text import storable_json
from pipeline.store.write import opening, writer
from railbird import Filter, RailbirdError, Store, open_store
from tests.store.test_hands import FIRST, changed

NAMES = ("Zoë", "ÅSA_1", "aaron")


def played_by(names, **changes):
    seats = tuple(replace(seat, name=name) for seat, name in zip(FIRST.seats, names, strict=True))
    return changed(FIRST, seats=seats, **changes)


@pytest.mark.parametrize("odd", ["a\0b", "a\udc80b"])
def test_text_that_no_driver_takes_matches_nothing(tracker, odd):
    tracker._hands.add(FIRST)
    for key in ("site", "tag", "currency"):
        assert tracker.count_hands(Filter(**{key: odd})) == 0
        assert list(tracker.players(Filter(**{key: odd}))) == []
    assert list(tracker.players(search=odd)) == tracker.standings("P2", odd) == []
    for name, site in (odd, None), ("P2", odd):
        with pytest.raises(RailbirdError, match="no player is called"):
            tracker.names(name, site=site)
    tracker.add_note("P2", odd)
    assert tracker.notes("P2")[0].text == "a�b"


def test_a_nul_in_a_watched_hand_spoils_neither_it_nor_the_views(tracker):
    hand = played_by(("a\0", "\\u0000", "c"), table="t\0", tags=("\0",))
    assert [tracker._hands.add(hand), tracker._hands.add(hand)] == [True, False]
    (kept,) = tracker.hands()
    assert (kept.table, [seat.name for seat in kept.seats]) == ("t�", ["a�", "\\u0000", "c"])
    assert list(tracker.sql("SELECT max(number) FROM actions"))[1] == (len(hand.actions),)


@pytest.mark.parametrize("text", ["\\\0", "\\\\u0000", "\0\0\\"])
def test_only_real_nuls_are_replaced_in_json(text):
    assert json.loads(storable_json(json.dumps(text))) == text.replace("\0", "�")


def assert_found_and_sorted(hands):
    hands.add(replace(played_by(NAMES, site="Ørsted"), id="aaaa000000000000"))
    store = Store(hands)
    by_name = store.players(sort="name", ascending=True)
    assert [player.name for player in by_name] == ["aaron", "ÅSA_1", "Zoë"]
    for typed, name in ("ZOË", "Zoë"), ("zoe", "Zoë"), ("åsa", "ÅSA_1"), ("_", "ÅSA_1"):
        assert [player.name for player in store.players(search=typed)] == [name]
    assert store.count_hands(Filter(site="ØRSTED")) == 1
    assert store.hand("a").site == "Ørsted"


def test_names_are_searched_and_sorted_without_case_or_accents(database):
    with HandStore(database) as hands:
        assert_found_and_sorted(hands)


def test_the_servers_locale_changes_nothing(postgres):
    try:  # Danish puts `aa` after `z`
        database = postgres.new_database("TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'da'")
    except psycopg.Error:
        pytest.skip("this PostgreSQL has no ICU locales")
    with HandStore(database) as hands:
        assert_found_and_sorted(hands)
        collations = Store(hands).sql(
            "SELECT DISTINCT collation_name FROM information_schema.columns "
            "JOIN pg_tables ON tablename = table_name WHERE data_type = 'text' "
            "AND table_schema = 'public'"
        )
        assert list(collations)[1:] == [("C",)]


def test_a_database_that_cannot_hold_every_name_is_refused(postgres):
    with pytest.raises(StoreError, match="encoded in LATIN1"):
        open_store(postgres.new_database("TEMPLATE template0 ENCODING 'LATIN1'"))


def test_a_database_that_is_too_old_is_named(database, monkeypatch):
    monkeypatch.setattr(opening, "OLDEST_SQLITE", (99, 1))
    monkeypatch.setattr(opening, "OLDEST_POSTGRESQL", (99, 1))
    with pytest.raises(StoreError, match=r"needs \w+ 99\.1 or newer, not \d+\.\d"):
        open_store(database)


def test_numbers_beyond_32_bits_and_fractions_of_a_blind_select_rightly(tracker):
    tracker._hands.add(FIRST)
    blinds = sum(pot.amount for pot in FIRST.pots) / FIRST.big_blind
    sizes = (f"{blinds - Decimal('0.25')}bb", f"{blinds + Decimal('0.25')}bb", "999999999999bb")
    assert [tracker.count_hands(Filter(min_pot=size)) for size in sizes] == [1, 0, 0]
    assert tracker.count_hands(Filter(max_pot=10**12 - 1, until="9999-12-31")) == 1
    assert list(tracker.players(min_hands=2**70, limit=2**70, offset=2**70)) == []


@pytest.mark.slow
def test_no_statement_outgrows_a_stock_sqlite(tmp_path):
    with HandStore(tmp_path / "store") as hands:
        limit = sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER  # Debian's build allows far more
        event.listen(hands.engine, "checkout", lambda driver, *_: driver.setlimit(limit, 32_766))
        with writing(hands.engine) as connection:
            writer.remove(connection, range(1, 40_000))
            crowd = replace(derive(FIRST), seats=[(1, str(n), ()) for n in range(40_000)])
            assert len(writer._name_keys(connection, [crowd], {})) == 40_000
