"""The faults. Each does its harm, lasts a moment, and puts back what it took away."""

import signal
import time
from contextlib import contextmanager

from pipeline.streams.lease import LEASE_MS

_PAST_A_LEASE = LEASE_MS / 1000 + 0.3


def worker_killed(rig, rng):
    place = rng.randrange(len(rig.workers))
    with _timing_resumption(rig, rig.workers[place]):
        rig.workers[place].kill()
    rig.workers[place] = rig.shell.start("worker", "--wait")


def worker_frozen(rig, rng):
    worker, began = rng.choice(rig.workers), time.monotonic()
    with _timing_resumption(rig, worker):
        pass
    time.sleep(max(0, began + _PAST_A_LEASE - time.monotonic()))
    worker.send_signal(signal.SIGCONT)


def dispatcher_killed(rig, _):
    rig.hub.kill()
    rig.hub.wait()
    rig.hub = rig.shell.up(workers=0)


def redis_killed(rig, rng):
    rig.redis.kill()
    time.sleep(rng.uniform(0, 1.5))
    rig.redis.start()


def redis_full(rig, rng):
    with _memory_left(rig, -rng.randrange(500_000)):
        time.sleep(rng.uniform(1, 2.5))


def store_away(rig, rng):
    with rig.store_away():
        time.sleep(rng.uniform(1, 3))


def disk_full(rig, rng):
    with rig.disk_full():
        time.sleep(rng.uniform(1.5, 3))


def agent_cut_off(rig, rng):
    line = rng.choice(rig.seats).line
    line.state = rng.choice(["cut", "deaf"])
    time.sleep(rng.uniform(0.5, 2.5))
    line.state = "open"


def agent_restarted(rig, rng):
    """Half the time with frames in its spool."""
    seat = rng.choice(rig.seats)
    if rng.random() < 0.5:
        seat.line.state = "cut"
        time.sleep(1.2)
    seat.restart()
    seat.line.state = "open"


def clock_stepped(rig, rng):
    rng.choice(rig.seats).process.send_signal(signal.SIGUSR1)


def frame_spoiled(rig, rng):
    rng.choice(rig.seats).process.send_signal(signal.SIGUSR2)


def workers_too_slow(rig, rng):
    """Redis fills, then the cramped agent's spool."""
    for worker in rig.workers:
        worker.send_signal(signal.SIGSTOP)
    with _memory_left(rig, 500_000):
        time.sleep(rng.uniform(3, 6))
        for worker in rig.workers:
            worker.send_signal(signal.SIGCONT)
        time.sleep(1)


FAULTS = [
    worker_killed,
    worker_frozen,
    dispatcher_killed,
    redis_killed,
    redis_full,
    store_away,
    disk_full,
    agent_cut_off,
    agent_restarted,
    clock_stepped,
    frame_spoiled,
    workers_too_slow,
]


def schedule(rig, rng, count):
    """Every kind, in a new order each time round. The next does not wait for recovery."""
    kinds = [fault for fault in FAULTS if rig.disk or fault is not disk_full]
    rounds = [rng.sample(kinds, len(kinds)) for _ in range(count // len(kinds) + 1)]
    return [fault for shuffled in rounds for fault in shuffled][:count]


@contextmanager
def _timing_resumption(rig, worker):
    rig.await_workers()
    rig.catch_up()
    rig.freeze_in_a_job(worker)
    began = time.monotonic()
    yield
    rig.catch_up()
    rig.resumptions.append(time.monotonic() - began)


@contextmanager
def _memory_left(rig, room):
    rig.client.config_set("maxmemory", rig.client.info("memory")["used_memory"] + room)
    yield
    rig.client.config_set("maxmemory", 0)
