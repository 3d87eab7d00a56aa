"""Moves agents' log events and heartbeats to the shared keys, which agents may not write."""

from collections import defaultdict
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from pipeline.streams import keys
from pipeline.streams.connection import (
    RUN_COMMANDS,
    Client,
    Command,
    Entry,
    entry_order,
    flattened,
    streams_under,
)
from workers.monitor import log_stream
from workers.monitor.heartbeats import Process, State, heartbeat
from workers.monitor.log_stream import LogLine

_LONGEST_ENTRY = 50_000
_MOST_PAGES = 2 * log_stream.KEPT_EVENTS // log_stream.PAGE

# Whoever removes the first entry has the page, so that no old heartbeat lands on a newer one.
_FINISH = f"""#!lua flags=allow-oom{RUN_COMMANDS}
if redis.call('XDEL', KEYS[1], ARGV[1]) == 0 then return end
redis.call('XTRIM', KEYS[1], 'MINID', ARGV[2])
redis.call('XDEL', KEYS[1], ARGV[2])
if redis.call('XLEN', KEYS[1]) == 0 then redis.call('DEL', KEYS[1]) end
run_commands(3)
"""


def relay_agents(client: Client) -> None:
    """It may be interrupted anywhere, and run by several processes at once."""
    for agent in streams_under(client, prefix := keys.agent_log("")):
        key = prefix.encode() + agent
        for _ in range(_MOST_PAGES):
            if entries := client.xrange(key, count=log_stream.PAGE):
                _relay(client, key, agent.decode(errors="replace"), entries)
            if len(entries) < log_stream.PAGE:
                break


def _relay(client: Client, key: bytes, agent: str, entries: list[Entry]) -> None:
    lines: defaultdict[str, list[LogLine]] = defaultdict(list)
    beats: dict[str, Command] = {}
    for entry_id, entry in entries:
        if sum(map(len, entry.values())) > _LONGEST_ENTRY:
            continue
        with suppress(msgspec.DecodeError, ValueError, KeyError):
            if b"json" in entry:
                sender = f"{agent}:{entry.get(b'sender', b'').decode()}"
                lines[sender].append(_line(entry_id, entry))
            else:
                process = _process(agent, entry)
                beats[process.id] = heartbeat(process, entry_order(entry_id)[0])
    for sender, own in lines.items():
        log_stream.append(client, sender, own)
    ends = entries[0][0], entries[-1][0]
    client.register_script(_FINISH)([key], [*ends, *flattened(beats.values())])


def _line(entry_id: bytes, entry: dict[bytes, bytes]) -> LogLine:
    """An agent of version 0.1 sends neither number nor time."""
    arrived_ms, count = entry_order(entry_id)
    number = int(entry.get(b"number") or arrived_ms * 1000 + count)
    time_ms = max(0, min(arrived_ms, int(entry.get(b"time_ms") or arrived_ms)))
    return LogLine(number, time_ms, "agent", entry[b"machine"].decode(), entry[b"json"].decode())


def _process(agent: str, entry: dict[bytes, bytes]) -> Process:
    told = msgspec.json.decode(entry.get(b"gone") or entry[b"alive"], type=Process)
    state = State.ENDED if b"gone" in entry else told.state
    own_id = f"{agent}:{told.id or told.pid}"
    return replace(told, role="agent", id=own_id, state=state, queues=(), hub=None)
