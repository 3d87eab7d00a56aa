"""The stream of every process's log events."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import msgspec
from msgspec import Struct

from pipeline.streams import keys
from pipeline.streams.connection import Client, entry_order

KEPT_EVENTS = 10_000
PAGE = 500

_LONGEST_VALUE = 4000
_REMEMBERED_SECONDS = 24 * 3600

_APPEND = f"""#!lua flags=allow-oom
local stream, mark = unpack(KEYS)
local last = redis.call('GET', mark) or 0
for at = 1, #ARGV, 5 do
  local number, time_ms, process, machine, json = unpack(ARGV, at, at + 4)
  if tonumber(number) > tonumber(last) then
    last = number
    redis.call('XADD', stream, 'MAXLEN', '~', {KEPT_EVENTS}, '*',
      'time_ms', time_ms, 'process', process, 'machine', machine, 'json', json)
  end
end
redis.call('SET', mark, last, 'EX', {_REMEMBERED_SECONDS})
"""


class LogLine(NamedTuple):
    """An event on its way to the stream."""

    number: int
    """It rises with each event of one sender."""
    time_ms: int
    process: str
    machine: str
    json: str


class LogEvent(Struct, frozen=True):
    id: str
    time_ms: int
    """When it was logged, by Redis's clock. After an outage that is long before it arrived."""
    level: str
    event: str
    process: str
    machine: str
    details: dict[str, str]


def append(client: Client, sender: str, lines: Sequence[LogLine]) -> None:
    """A repeat is ignored, since a sender that gets no answer cannot know what has arrived."""
    flat = [part for line in lines for part in line]
    client.register_script(_APPEND)([keys.LOGS, keys.logged(sender)], flat)


def log_events(client: Client, after: str | None = None) -> Iterator[LogEvent]:
    """The kept events after one, the last to arrive first."""
    before, oldest = b"+", f"({after}" if after else "-"
    while entries := client.xrevrange(keys.LOGS, before, oldest, count=PAGE):
        before = b"(" + entries[-1][0]
        for entry_id, entry in entries:
            with suppress(msgspec.DecodeError, UnicodeDecodeError, KeyError):
                yield _log_event(entry_id, entry)


def _log_event(entry_id: bytes, entry: dict[bytes, bytes]) -> LogEvent:
    fields = msgspec.json.decode(entry[b"json"], type=dict[str, object])
    text = {k: str(v)[-_LONGEST_VALUE:] for k, v in fields.items() if v is not None}
    role, machine = (entry[key].decode(errors="replace") for key in (b"process", b"machine"))
    time_ms = int(entry.get(b"time_ms") or entry_order(entry_id)[0])
    heading = text.pop("level"), text.pop("event")
    return LogEvent(entry_id.decode(), time_ms, *heading, role, machine, text)
