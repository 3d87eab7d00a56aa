"""One reader's place in the stream of records."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

import redis

from pipeline.poker.records import Record
from pipeline.streams import keys, records
from pipeline.streams.connection import Client, Entry, RedisUnreachableError
from pipeline.streams.lease import START


class Subscriber:
    def __init__(self, client: Client, name: str | None, from_start: bool) -> None:
        self._client, self._name = client, name
        self._unread: deque[Entry] = deque()
        with _reported():
            self._saved = client.hget(keys.SUBSCRIBERS, name) if name else None
            self._taken: bytes = self._saved or (START if from_start else records.latest(client))
        self._before = self._taken
        self.acknowledge()

    def take(self, wait: bool) -> Record | None:
        """The next record; asking for it acknowledges the one before."""
        self._before = self._taken
        self.acknowledge()
        while not self._unread:
            with _reported():
                self._unread += records.read_after(self._client, self._taken, wait)
            if not (self._unread or wait):
                return None
        entry = self._unread.popleft()
        self._taken = entry[0]
        return records.decode(entry)

    def acknowledge(self) -> None:
        if self._name and self._saved != self._taken:
            with _reported():
                self._client.hset(keys.SUBSCRIBERS, self._name, self._taken)
            self._saved = self._taken

    def put_back(self) -> None:
        """Undo the last `take`."""
        self._taken = self._before
        self._unread.clear()

    def close(self) -> None:
        self._client.close()


@contextmanager
def _reported() -> Iterator[None]:
    try:
        yield
    except redis.RedisError as error:
        raise RedisUnreachableError(f"the connection to Redis was lost: {error}") from error
