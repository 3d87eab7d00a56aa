"""SQLite before 3.51.3 can lose pages if a commit meets a checkpoint, so none ever may."""

import sqlite3
from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from pipeline.poker.dedupe.identity import with_id
from pipeline.store import database
from pipeline.store.database import reading
from pipeline.store.hands import HandStore
from tests.store.test_dedupe import SHOWN

LIMIT = 300_000


def fill(store, numbers):
    """The log's size after each hand."""
    for number in numbers:
        store.add(with_id(replace(SHOWN, hand_id=str(number))))
        yield Path(f"{store.where}-wal").stat().st_size


def test_nobody_can_commit_during_a_checkpoint_but_anybody_can_read(tmp_path, monkeypatch):
    path, connect, met = tmp_path / "store", sqlite3.connect, []

    def intrude(statement):
        if "wal_checkpoint" in statement:
            with closing(connect(path, timeout=0, isolation_level=None)) as rival:
                rival.execute("SELECT count(*) FROM hands").fetchall()
                try:
                    met.append(rival.execute("BEGIN IMMEDIATE"))
                except sqlite3.OperationalError as error:
                    met.append(str(error))

    def traced(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(intrude)
        return connection

    for module in (sqlite3, sqlite3.dbapi2):
        monkeypatch.setattr(module, "connect", traced)
    monkeypatch.setattr(database, "_WAL_BYTES", LIMIT, raising=False)
    with HandStore(path) as store:
        with reading(store.engine) as connection:
            assert connection.exec_driver_sql("PRAGMA wal_autocheckpoint").scalar() == 0
        assert max(fill(store, range(20))) < 2 * LIMIT
    assert set(met) == {"database is locked"}
    assert 2 < len(met) < 10


def test_a_long_read_holds_up_no_writer_and_the_log_shrinks_after_it(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "_WAL_BYTES", LIMIT)
    with HandStore(tmp_path / "store") as store, closing(sqlite3.connect(store.where)) as reader:
        reader.execute("BEGIN")
        assert reader.execute("SELECT count(*) FROM hands").fetchall() == [(0,)]
        assert max(fill(store, range(12))) > 2 * LIMIT
        assert reader.execute("SELECT count(*) FROM hands").fetchall() == [(0,)]
        reader.rollback()
        assert min(fill(store, range(12, 15))) <= LIMIT
        assert reader.execute("SELECT count(*) FROM hands").fetchall() == [(15,)]
        assert reader.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
