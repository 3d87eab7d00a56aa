"""One worker at a time drains one stream, and commits its work in one atomic step.

The lease only saves duplicate work. The cursor is the fence: a commit counts only if the cursor is
still where this worker found it. A frozen worker is therefore harmless, a dead one costs its
lease, and one that merely took too long still gets its work in.
"""

import secrets
from collections.abc import Mapping, Sequence
from typing import Self

from pipeline.streams import keys
from pipeline.streams.connection import Client, Entry, entry_order

LEASE_MS = 2000
START = b"0-0"

Command = Sequence[bytes | str | int]

# Checks first and writes last, since a script is not rolled back. A full server must still accept
# it: these commits are what empties the streams.
_COMMIT = """#!lua flags=allow-oom
local progress, lease, source = KEYS[1], KEYS[2], KEYS[3]
if (redis.call('HGET', progress, 'cursor') or '0-0') ~= ARGV[1] then return 0 end
if redis.call('EXISTS', source) == 0 then return 0 end
redis.call('SET', lease, ARGV[2], 'PX', ARGV[3])
local at = 4
while at <= #ARGV do
  local length = tonumber(ARGV[at])
  redis.call(unpack(ARGV, at + 1, at + length))
  at = at + length + 1
end
return 1
"""
_TAKE = """#!lua flags=allow-oom
redis.call('DEL', KEYS[3])
if not redis.call('SET', KEYS[2], ARGV[1], 'NX', 'PX', ARGV[2]) then return false end
return redis.call('HGETALL', KEYS[1])
"""
_RELEASE = """#!lua flags=allow-oom
if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end
"""


class LeaseLostError(Exception):
    """Another worker has the stream, or has moved past this one's work."""


class Lease:
    def __init__(self, client: Client, stage: str, table: str, source: str) -> None:
        self._client, self._stage = client, stage
        self._source = source
        self._progress, self._lease = keys.progress(stage, table), keys.lease(stage, table)
        self._token = secrets.token_hex(8)
        names = [self._progress, self._lease, keys.queued(stage, table)]
        flat = client.register_script(_TAKE)(names, [self._token, LEASE_MS])
        if flat is None:
            raise LeaseLostError
        self.saved: dict[bytes, bytes] = dict(zip(flat[::2], flat[1::2], strict=True))
        """What the last commit left in the progress hash."""
        self._read: list[Entry] = []
        self.cursor = self.saved.get(b"cursor", START)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.release()

    def release(self) -> None:
        self._client.register_script(_RELEASE)([self._lease], [self._token])

    def read(self, count: int) -> list[Entry]:
        self._read = list(self._client.xrange(self._source, b"(" + self.cursor, count=count))
        return self._read

    def commit(
        self,
        cursor: bytes,
        saved: Mapping[str, bytes | str | int],
        commands: Sequence[Command] = (),
    ) -> None:
        """Move the cursor, save state and run the commands: all of it, or none."""
        pairs = [part for pair in saved.items() for part in pair]
        arguments: list[bytes | str | int] = [self.cursor, self._token, LEASE_MS]
        for command in (
            ("HSET", self._progress, "cursor", cursor, *pairs),
            *commands,
            *self._meters(cursor),
        ):
            arguments += [len(command), *command]
        names = [self._progress, self._lease, self._source]
        if not self._client.register_script(_COMMIT)(names, arguments):
            raise LeaseLostError
        self.cursor = cursor

    def _meters(self, cursor: bytes) -> list[Command]:
        done = sum(entry_order(entry_id) <= entry_order(cursor) for entry_id, _ in self._read)
        return [("HINCRBY", keys.METERS, self._stage, done)] if done else []
