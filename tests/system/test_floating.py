"""What the status and the dashboard make of a table whose fields float."""

import msgspec
import pytest
from msgspec.structs import replace

from glyphs.discover.profiles import Appearance
from glyphs.profile.spec import UNKNOWN
from harness import samples
from pipeline.corrections import evidence
from pipeline.inference.profile import profile_of
from pipeline.inference.survey import Survey
from pipeline.poker.records import Hand
from pipeline.reading.canvas import Canvas
from pipeline.reading.frame_reader import OcrState
from pipeline.reducer.config import Display
from pipeline.streams import frames, keys, profiles, records
from railbird.dashboard import doubts, tables
from railbird.dashboard.backend import Backend
from tests.teaching.doubtful import misread
from workers.jobs import wake
from workers.jobs.stages import Stage
from workers.monitor.status import pipeline_status

TABLE = f"agent:1{keys.FLOATING}"
PROGRESS = keys.progress(Stage.OCR, TABLE)


@pytest.fixture
def backend(shell, client):
    with shell.settings.open_store() as store:
        yield Backend(shell.settings, store)


def as_unknown(frame):
    if not (key := frame.key):
        return frame
    table = replace(key.table, profile=UNKNOWN.reference)
    return replace(frame, key=replace(key, table=table, anchors=((0, 0),)))


def send_one_frame(client):
    first = as_unknown(next(iter(samples.frames(samples.SHORT_STACKS))))
    frames.publish(client, [(TABLE, first)])
    wake.drain(client, Stage.OCR, [TABLE])


def test_a_table_with_no_profile_says_how_far_it_is_learned(shell, client, backend):
    send_one_frame(client)
    assert tables.latest_frame(backend, TABLE).layout.boxes == {}

    def shown(progress):
        client.hset(PROGRESS, "learning", progress)
        (status,) = pipeline_status(client, shell.settings.url).tables
        return tables._table(client, TABLE, status).learning

    assert shown("") is None
    assert shown("found 6 seats") == "Learning this client: found 6 seats."
    assert "railbird teach" in shown("found 6 seats. The last hand was not proved: \x1b[2J left.")
    printed = shell.run("status").stdout
    assert "found 6 seats" in printed and "\x1b" not in printed


def test_pages_use_the_profile_that_was_inferred_after_the_keyframe(client, backend):
    sent, batches = misread("board5", "3c", None)
    key = sent[0].key
    boxes = {field: [box] for field, box in Canvas(key, 0).boxes(samples.POKERTH).items()}
    found = Survey(boxes, Appearance(12, 0, 0), {}, 0, Display(), None)
    profile = profile_of(found, "inferred", (key.width, key.height))
    profiles.offer(client, [profile])
    frames.publish(client, [(TABLE, as_unknown(frame)) for frame in sent])
    table = replace(key.table, profile=profile.reference)
    first = replace(batches[1], events=batches[0].events + batches[1].events, table=table)
    for batch in (first, *(replace(batch, table=None) for batch in batches[2:])):
        client.xadd(keys.fields(TABLE), {"batch": msgspec.msgpack.encode(batch)})
    while Stage.REDUCE.unread(client, TABLE, 1):
        wake.drain(client, Stage.REDUCE, [TABLE])

    client.hset(PROGRESS, "state", msgspec.msgpack.encode(OcrState(seq=2, key_seq=1)))
    live = tables.latest_frame(backend, TABLE)
    assert live.fields["hand"] and "hand" in live.layout.boxes

    published = map(records.decode, client.xrange(keys.HANDS))
    hand = next(r for r in published if isinstance(r, Hand) and r.hand_id == "1-2")
    backend.hands.add(hand, kept := client.get(keys.evidence(hand.id)))
    assert evidence.unpack(kept).key.table.profile == profile.reference
    readings = doubts.readings(backend, hand.id)
    assert "board5" in readings.layout.boxes
    seq = next(f.seq for f in readings.frames if f.values.get("board5", "") is None)
    assert doubts.correct(backend, hand.id, "board5", seq, "3c", True).hand.corrections
