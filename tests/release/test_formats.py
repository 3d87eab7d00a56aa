"""Whatever a release wrote opens whole; what a later one wrote is refused with the reason.

A failure here is mended in the product, with a migration or a reader for the old format.
"""

import json
import re
import sqlite3
from contextlib import closing
from decimal import Decimal
from pathlib import Path

import msgspec
import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, create_engine, inspect, make_url
from structlog.testing import capture_logs

from glyphs.home import railbird_home
from glyphs.profile import archive
from glyphs.profile.spec import load_profile
from harness import samples
from pipeline.capture import recorder
from pipeline.capture.sources.files import open_recording
from pipeline.corrections import evidence
from pipeline.learning.glyph_store import GlyphStore
from pipeline.store import migrations, views
from pipeline.store.database import VERSION_TABLE, writing
from pipeline.store.hands import HandStore
from pipeline.streams import frames
from pipeline.streams.spool import Spool
from railbird import Filter, Hand, RailbirdError, Store, open_store, read_screenshot
from railbird.teach.draft import load_draft
from tests.histories.cases import CASES
from tests.learning import taught, test_cards
from tests.release.make_samples import FILMED, SPOOLED, answers_of, digests, watched
from tests.release.releases import RELEASES, json_lines, unpack_store

LATEST = RELEASES[-1]


def as_in(then, now):
    """`now`, without the keys that were added since `then`."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {key: as_in(then[key], value) for key, value in now.items() if key in then}
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return list(map(as_in, then, now))
    return now


def assert_holds(then, value):
    assert as_in(then, json.loads(msgspec.json.encode(value))) == then


def copied_to_postgres(path, url):
    """The release's migration must build there the tables that it built in SQLite."""
    old, new = create_engine(f"sqlite:///{path}"), create_engine(_with_driver(url))
    with old.connect() as source, new.begin() as target:
        config = Config(attributes={"connection": target})
        config.set_main_option("script_location", str(Path(migrations.__file__).parent))
        command.upgrade(config, source.exec_driver_sql(f"SELECT * FROM {VERSION_TABLE}").scalar())
        assert _tables(target) == _tables(source)
        (tables := MetaData()).reflect(source)
        for table in tables.sorted_tables:
            target.execute(table.delete())
            if rows := source.execute(table.select()).mappings().all():
                target.execute(table.insert(), rows)
    old.dispose()
    new.dispose()
    with HandStore(url) as hands, writing(hands.engine) as connection:
        views.drop(connection)
        views.create(connection)
    return url


def _with_driver(url):
    return make_url(url).set("postgresql+psycopg")


def _tables(connection):
    found = inspect(connection)
    return {
        table: (
            [(c["name"], c["type"].python_type, c["nullable"]) for c in found.get_columns(table)],
            found.get_pk_constraint(table)["constrained_columns"],
            {index["name"]: index["column_names"] for index in found.get_indexes(table)},
        )
        for table in found.get_table_names()
    }


def test_a_store_gives_the_same_answers_and_knows_its_hands_again(release, database, tmp_path):
    place = unpack_store(release, tmp_path / "old.sqlite3")
    place = copied_to_postgres(place, database) if isinstance(database, str) else place
    exported = json_lines(release / "hands.jsonl")
    with HandStore(place) as hands:
        store = Store(hands)
        assert_holds(exported, list(store.hands()))
        (doubtful,) = store.hands(Filter(status="partial", site="Railbird Practice"))
        kept = evidence.unpack(hands.evidence(doubtful))
        store.study()  # a migration may ask for the models to be learned again
        answers = answers_of(store) | {"pictures": digests(kept.frames)}
        assert_holds(json.loads((release / "answers.json").read_text()), answers)
        assert {"A", "B", "C"} <= {e.value for batch in kept.readings.batches for e in batch.events}
        assert store.import_histories(release / "hands.jsonl").duplicate == len(exported)


def test_an_export_is_imported_whole(release, tmp_path):
    verified = [h for h in json_lines(release / "hands.jsonl") if h["status"] == "verified"]
    with open_store(tmp_path / "new.sqlite3") as store:
        store.import_histories(release / "hands.jsonl")
        assert_holds(verified, list(store.hands(Filter(status="verified"))))


def assert_is_the_filmed_hand(hand):
    nets = {name: Decimal(net) for name, net in CASES[FILMED][1].items()}
    assert hand.status == "verified"
    assert {seat.name: seat.net for seat in hand.seats} == nets


@pytest.mark.slow
def test_a_recording_gives_its_hand(release):
    _, (output,) = watched(release / "recording.mkv")
    assert_is_the_filmed_hand(output.record)


def test_a_spool_gives_its_open_table_and_the_frames_of_its_hand(release, tmp_path):
    unpack_store(release, tmp_path / "agent-1.sqlite3", "spool")
    with closing(Spool(tmp_path, "agent", limit=10**6)) as spool:
        assert spool.open_tables() == [SPOOLED]
        entries = [(b"%d-0" % p.seq, {b"frame": p.payload}) for p in spool.oldest()]
    outputs = samples.outputs([frames.decode(entry) for entry in entries])
    (hand,) = (output.record for output in outputs if isinstance(output.record, Hand))
    assert_is_the_filmed_hand(hand)


def test_a_later_spool_is_left_alone_and_asks_for_an_upgrade(tmp_path):
    path = unpack_store(LATEST, tmp_path / "agent-1.sqlite3", "spool")
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript("PRAGMA user_version = 99")
    before = path.read_bytes()
    with capture_logs() as logs, closing(Spool(tmp_path, "agent", limit=10**6)) as spool:
        assert spool.count == 0
    assert path.read_bytes() == before
    assert re.search("format 99.*upgrade", logs[0]["cause"])


@pytest.mark.slow
def test_a_taught_profile_reads_its_table_and_its_named_picture(release, tmp_path):
    shots = list(open_recording(release / "recording.mkv"))
    shots[-1].image.save(path := tmp_path / "table.png")
    table = read_screenshot(path, profile=str(release / "my-club.zip"))
    stacks = {seat.name: seat.stack for seat in table.seats if seat.name}
    assert stacks == {"A": 99, "Named by its picture": 98, "C": 103}


def test_a_draft_is_taken_up_whole(release):
    path = release / "draft.json"
    assert_holds(json.loads(path.read_text("utf-8")), load_draft(path))


def shelved_notebook(data):
    library = GlyphStore(railbird_home())
    (folder := library.folder / "club").mkdir(parents=True)
    (folder / "notebook.bin").write_bytes(data)
    return library


def test_a_notebook_reads_names_amounts_and_cards_and_learns_on(release):
    library = shelved_notebook((release / "notebook.bin").read_bytes())
    notebook = library.read("club")
    for name in taught.names(5, seed=1):
        assert taught.read(notebook, taught.SANS, name) == name
    assert taught.read(notebook, taught.SANS, "$87.65", "pot") == "$87.65"
    assert test_cards.read(notebook.cards, "Td") == "Td"
    notebook.learn(taught.stacks(taught.SANS, ["€70.11", "€27.35"]), 9000)
    assert taught.read(notebook, taught.SANS, "€1.09", "pot") == "€1.09"


def later_store(folder, _):
    with closing(sqlite3.connect(path := unpack_store(LATEST, folder / "store"))) as connection:
        connection.executescript(f"UPDATE {VERSION_TABLE} SET version_num = '99'")
    open_store(path)


def later_profile(folder, _):
    (path := folder / "club.zip").write_bytes(archive.pack({"profile.toml": b"format = 99"}))
    load_profile(str(path))


def later_notebook(*_):
    shelved_notebook(bytes([99]) + b"packed in another way").read("club")


def later_draft(folder, _):
    (path := folder / "draft.json").write_text('{"area": "given in another way", "format": 99}')
    load_draft(path)


def later_recording(folder, monkeypatch):
    shot = next(iter(open_recording(LATEST / "recording.mkv")))
    with monkeypatch.context() as patch:
        patch.setattr(recorder, "FORMAT", 99)
        with recorder.Recorder(folder / "later.mkv") as later:
            later.add(shot, [])
    open_recording(folder / "later.mkv")


def later_evidence(*_):
    evidence.unpack(msgspec.msgpack.encode({"frames": "kept in another way", "format": 99}))


def later_export(folder, _):
    (path := folder / "hands.jsonl").write_text(
        '{"kind":"hand","schema":99,"hand_id":1,"actions":{}}\n'
    )
    with open_store(folder / "store") as store:
        (remark,) = store.import_histories(path).remarks
    raise RailbirdError(remark.cause)


@pytest.mark.parametrize(
    "open_later",
    [
        *(later_store, later_profile, later_notebook, later_draft),
        *(later_recording, later_evidence, later_export),
    ],
)
def test_a_later_format_is_named_and_asks_for_an_upgrade(open_later, tmp_path, monkeypatch):
    with pytest.raises(RailbirdError, match=r"(format|schema) 99\b.*upgrade"):
        open_later(tmp_path, monkeypatch)
