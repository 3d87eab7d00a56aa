"""The jobs, called directly on a real Redis."""

import time

import pytest

from pipeline.store.hands import HandStore
from pipeline.streams import frames as stream
from pipeline.streams import keys, records
from pipeline.streams.lease import Lease, LeaseLostError
from pipeline.streams.messages import Frame
from railbird import Store
from tests import samples
from tests.samples import SIX_HANDED
from workers import ocr_job
from workers.analytics_job import store_hands
from workers.dispatcher import Dispatcher
from workers.reduce_job import reduce_fields

TABLE = "agent:1"


def send(client, frames):
    stream.publish(client, [(TABLE, frame) for frame in frames])


def drain(client, times=30):
    for _ in range(times):
        ocr_job._canvases.clear()  # as if another worker had each job
        ocr_job.read_frames(client, TABLE)
        reduce_fields(client, TABLE)


def published(client):
    return [records.decode(entry) for entry in client.xrange(keys.HANDS)]


def test_a_stale_worker_cannot_commit_and_a_slow_one_can(client):
    first, second = (client.xadd("source", {"n": n}) for n in range(2))
    frozen = Lease(client, "ocr", TABLE, "source")
    with pytest.raises(LeaseLostError):
        Lease(client, "ocr", TABLE, "source")
    client.delete(keys.lease("ocr", TABLE))  # it runs out
    slow = Lease(client, "ocr", TABLE, "source")
    client.delete(keys.lease("ocr", TABLE))
    slow.commit(first, {"state": "slow"}, [("RPUSH", "output", "slow")])
    with pytest.raises(LeaseLostError):
        frozen.commit(second, {"state": "frozen"}, [("RPUSH", "output", "frozen")])
    assert client.lrange("output", 0, -1) == [b"slow"]
    assert client.hgetall(keys.progress("ocr", TABLE)) == {b"cursor": first, b"state": b"slow"}


def test_repeated_frames_and_changing_workers_give_the_same_records_in_bounded_streams(client):
    frames, longest = samples.frames(SIX_HANDED), 0
    for start in range(0, len(frames), 20):
        send(client, frames[max(0, start - 5) : start + 20])
        drain(client, times=1)
        longest = max(longest, client.xlen(keys.frames(TABLE)))
    assert published(client) == [record for record, *_ in samples.outputs(frames)]
    assert longest < len(frames) * 0.6
    left = {key for key in client.scan_iter() if not key.startswith(b"lease")}
    assert left == {b"hands", b"meters"}


def test_a_corrupt_frame_is_skipped_and_the_table_carries_on(client):
    frames = list(samples.frames(SIX_HANDED))
    frames[20] = Frame(21, frames[20].time_ms, tiles=b"junk")
    send(client, frames)
    drain(client)
    statuses = [record.status for record in published(client) if record.kind == "hand"]
    assert statuses[0] == "partial" and statuses[-3:] == ["verified"] * 3


def test_a_dead_agents_table_is_closed_and_its_last_hand_kept(client, tmp_path):
    send(client, samples.frames(SIX_HANDED)[:30])
    with HandStore(tmp_path / "store") as store:
        hub = {"store_id": store.id, "store": store.where}
        dispatcher = Dispatcher(client, hub, silence_seconds=0.2)
        for _ in range(4):
            dispatcher.poll()
            time.sleep(0.51)
        drain(client)
        store_hands(client)
        (hand,) = Store(store).hands()
        assert (hand.hand_id, hand.status) == ("1-1", "partial") and store.evidence(hand)
    assert not client.exists(keys.TABLES, keys.frames(TABLE), keys.evidence(hand.id))
