"""What health is made of: heartbeats, the shared log, and replacing what has frozen."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from rq import Worker

from harness import samples
from harness.shell import until
from pipeline.streams import frames, hub_info, keys
from pipeline.streams.connection import now_ms
from workers.hub import worker_pool
from workers.jobs import progress
from workers.jobs.stages import Stage
from workers.monitor import heartbeats
from workers.monitor.heartbeats import Process, State, heartbeat, processes
from workers.monitor.log_stream import log_events
from workers.monitor.relay import relay_agents
from workers.monitor.status import pipeline_status
from workers.redis import private


def ran(client, own_id, began, ended, name="den", **facts):
    """An agent whose first and last heartbeats were so many seconds ago."""
    process = Process("agent", "pc", 1, name, id=own_id, ran_ms=(began - ended) * 1000, **facts)
    client.execute_command(*heartbeat(process, now_ms(client) - ended * 1000))


def missed(client):
    return sorted(process.id for process in processes(client) if process.state is State.SILENT)


@pytest.mark.parametrize(
    ("others", "expected"),
    [
        ([("beside", 90, 0)], ["dead"]),
        ([("other name", 20, 0, "loft")], ["dead"]),
        ([("again", 20, 0)], []),
        ([("again", 20, 10)], ["again"]),
        ([("dead too", 90, 30), ("again", 20, 0)], ["dead too"]),
    ],
)
def test_a_dead_agent_is_missed_until_that_one_is_started_again(server, others, expected):
    for process in [("dead", 100, 30), *others]:
        ran(server.client, *process)
    assert missed(server.client) == expected


def test_an_agent_is_forgotten_but_its_table_never_looks_live_again(server):
    for own_id in ("den:0123abcd", "den:ffffffff"):
        ran(server.client, own_id, 900, 700)
    heartbeats.forget(server.client, [table := "den:0123abcd000000-1"])
    assert missed(server.client) == []
    assert list(heartbeats.every_process(server.client)) == ["den:0123abcd"]
    assert heartbeats.senders(server.client, [table])[table].state is State.SILENT


def test_lines_that_an_agent_sent_twice_land_once_and_old_agents_are_still_heard(server):
    text = '{{"level": "info", "event": "{}"}}'.format
    for number in (1, 2, 1, 2, 3):
        line = {"number": number, "time_ms": 1000 * number, "sender": "a", "json": text(number)}
        server.client.xadd(keys.agent_log("den"), line | {"machine": "pc"})
    server.client.xadd(keys.agent_log("old"), {"machine": "pc", "json": text("old")})
    server.client.xadd(keys.agent_log("old"), {"alive": '{"role":"agent","machine":"pc","pid":7}'})
    relay_agents(server.client)
    old, *new = log_events(server.client)
    assert [(event.event, event.time_ms) for event in new] == [
        ("3", 3000),
        ("2", 2000),
        ("1", 1000),
    ]
    assert old.event == "old" and abs(old.time_ms / 1000 - time.time()) < 60
    assert [(p.pid, p.state) for p in processes(server.client)] == [(7, State.ALIVE)]
    assert server.client.keys("logs:*") == []


def test_an_agent_that_ends_in_an_error_does_not_pass_for_one_that_was_stopped(shell, server):
    code = f"""
from pipeline.streams.connection import client_for
from workers.monitor.logs import configure_logging
from workers.monitor.shipper import shipper
configure_logging("agent")
shipper.start(client_for("{server.url}"), "den", "den")
with shipper.reporting_failure():
    int(input())
"""
    for typed in ("1", "no number"):
        subprocess.run([sys.executable, "-c", code], input=typed, text=True, env=shell.env)
    relay_agents(server.client)
    states = [process.state for process in heartbeats.every_process(server.client).values()]
    assert sorted(states) == [State.ALIVE, State.ENDED]  # and the first falls silent


def test_a_full_redis_is_named_and_not_the_agents_that_it_cannot_hear(server):
    ran(server.client, "den", 100, 30)
    server.client.config_set("maxmemory", 1)
    problems = " ".join(pipeline_status(server.client, server.url).problems)
    assert "Redis is full" in problems and "Agent" not in problems


def test_hands_that_wait_for_a_locked_store_are_named(server):
    hub_info.post(server.client, hub_info.HubInfo())
    worker = Process("worker", "pc", 1, id="w", queues=("analytics", "ocr"))
    server.client.execute_command(*heartbeat(worker, now := now_ms(server.client)))
    waiting = server.client.xadd(keys.HANDS, {"kind": "hand"}, id=now - 9000)
    assert "Hands have waited" in pipeline_status(server.client, server.url).problems[0]
    server.client.hset(keys.progress("analytics", "all"), "cursor", waiting)
    assert pipeline_status(server.client, server.url).problems == []


def test_a_step_has_stopped_only_if_it_is_overdue_and_uses_no_processor(monkeypatch):
    monkeypatch.setattr(progress, "_STUCK_SECONDS", 0.2)
    own, other_thread = progress.Progress(), ThreadPoolExecutor(1)

    def has_stopped_after(work):
        other_thread.submit(own.has_stopped).result()
        work()
        time.sleep(0.25)
        return other_thread.submit(own.has_stopped).result()

    def compute():
        enough = time.thread_time() + 0.1
        while time.thread_time() < enough:
            pass

    with own.step():
        assert not has_stopped_after(compute)
        assert has_stopped_after(lambda: None)
    assert not has_stopped_after(lambda: None)
    assert not any(has_stopped_after(lambda: None) for _ in own.steps([1], wait_seconds=60))


def test_a_hub_replaces_its_frozen_worker(shell, server, monkeypatch):
    monkeypatch.setattr(heartbeats, "SILENT_SECONDS", 1)
    monkeypatch.setattr(worker_pool, "_CHECK_SECONDS", 0)
    hub_info.post(server.client, hub_info.HubInfo())
    server.client.persist(keys.HUB)
    pool = worker_pool.WorkerPool(replace(shell.settings, redis_url=server.url), server.client)
    pool.start()
    try:
        (frozen,) = until(lambda: processes(server.client))
        os.kill(frozen.pid, signal.SIGSTOP)
        until(lambda: pool.replace_failed() or frozen.pid not in shell.processes())
        until(lambda: pool.replace_failed() or shell.processes())
    finally:
        pool.stop()


def test_a_worker_outlasts_a_redis_that_is_full_or_forgets_it_and_stops_without_one(shell, server):
    client = server.client
    hub_info.post(client, hub_info.HubInfo())
    client.persist(keys.HUB)
    worker = shell.start("worker", "--redis-url", server.url)
    until(lambda: Worker.count(client))
    frames.publish(client, [("den:1", frame) for frame in samples.frames(samples.SIX_HANDED)[:5]])
    client.config_set("maxmemory", 1)
    until(lambda: Stage.OCR.cursor(client, "den:1") == b"5-0")
    client.config_set("maxmemory", 0)
    for _ in range(2):
        client.flushall()
        until(lambda: Worker.count(client))
    server.kill()
    until(lambda: "does not answer" in worker.err())
    worker.terminate()
    assert (worker.wait(20), "Traceback" in worker.err()) == (0, False)


def test_a_hung_private_redis_is_replaced_and_never_joined_by_a_second(shell, monkeypatch):
    monkeypatch.setattr(private, "_HUNG_SECONDS", 1)
    with private.private_redis(shell.settings), shell.settings.connect() as client:
        client.set("kept", 1)
        os.kill(hung := client.info("server")["process_id"], signal.SIGSTOP)
        with private.private_redis(shell.settings), shell.settings.connect() as again:
            assert again.get("kept") == b"1"
            assert hung not in shell.processes() and len(shell.processes()) == 2
