"""One worker at a time drains one stream, and commits its work in one atomic step.

The lease only saves duplicate work. The cursor is the fence: a commit counts only if the cursor is
still where this worker found it. A frozen worker is therefore harmless, a dead one costs its
lease, and one that merely took too long still gets its work in.
"""

import time
from collections.abc import Iterator, Mapping, Sequence
from typing import Self

from pipeline.streams import keys
from pipeline.streams.connection import (
    RUN_COMMANDS,
    START,
    Argument,
    Client,
    Command,
    Entry,
    as_dict,
    even_if_full,
    flattened,
)

LEASE_MS = 2000
SLICE_SECONDS = 0.25
"""After this, other tables have their turn."""

# A full server must still accept these, since they are what empties the streams.
_TAKE = """#!lua flags=allow-oom
local progress, lease, source, queued = unpack(KEYS)
redis.call('DEL', queued)
if redis.call('EXISTS', lease) == 1 then return false end
local cursor = redis.call('HGET', progress, 'cursor') or '0-0'
local entries = redis.call('XRANGE', source, '(' .. cursor, '+', 'COUNT', ARGV[2])
if #entries == 0 then return false end
redis.call('SET', lease, 1, 'PX', ARGV[1])
return {redis.call('HGETALL', progress), entries}
"""
# Checks first and writes last, since a script is not rolled back.
_COMMIT = f"""#!lua flags=allow-oom{RUN_COMMANDS}
local progress, source = unpack(KEYS)
if (redis.call('HGET', progress, 'cursor') or '0-0') ~= ARGV[1] then return 0 end
if redis.call('EXISTS', source) == 0 then return 0 end
run_commands(2)
return 1
"""


class LeaseLostError(Exception):
    """There is nothing to do: no entry is unread, or another worker has or has passed them."""


class Lease:
    def __init__(self, client: Client, stage: str, table: str, source: str, page: int) -> None:
        self._client, self._stage, self._source, self._page = client, stage, source, page
        self._progress, self._lease = keys.progress(stage, table), keys.lease(stage, table)
        names = [self._progress, self._lease, source, keys.queued(stage, table)]
        taken = client.register_script(_TAKE)(names, [LEASE_MS, page])
        if taken is None:
            raise LeaseLostError
        self.saved = as_dict(taken[0])
        """What the last commit left in the progress hash."""
        self.cursor = self.saved.get(b"cursor", START)
        self._entries: list[Entry] = [(entry_id, as_dict(flat)) for entry_id, flat in taken[1]]
        self._deadline = time.monotonic() + SLICE_SECONDS
        self._is_held = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        """After an error the lease is left to run out, which spaces the retries."""
        if self._is_held and error_type is None:
            even_if_full(self._client, ("DEL", self._lease))

    def pages(self) -> Iterator[list[Entry]]:
        """Commit each before asking for the next."""
        while self._entries:
            yield self._entries
            if not self._is_held:
                return
            self._entries = self._client.xrange(self._source, b"(" + self.cursor, count=self._page)

    def commit(self, saved: Mapping[str, Argument], commands: Sequence[Command] = ()) -> None:
        """Move the cursor past this page, save state and run the commands: all of it, or none."""
        cursor = self._entries[-1][0]
        goes_on = len(self._entries) == self._page and time.monotonic() < self._deadline
        pairs = [part for pair in saved.items() for part in pair]
        everything = (
            ("HSET", self._progress, "cursor", cursor, *pairs),
            ("HINCRBY", keys.METERS, self._stage, len(self._entries)),
            ("SET", self._lease, 1, "PX", LEASE_MS) if goes_on else ("DEL", self._lease),
            *commands,
        )
        script = self._client.register_script(_COMMIT)
        if not script([self._progress, self._source], [self.cursor, *flattened(everything)]):
            raise LeaseLostError
        self.cursor, self._is_held = cursor, goes_on
