"""One reader's position in the stream of records."""

import logging
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import redis

from glyphs.errors import FellBehindError, RailbirdError
from pipeline.poker.records import Record
from pipeline.streams import keys, records
from pipeline.streams.connection import Client, Entry, RedisUnreachableError, describe_error

# Not structlog, which in a program that has not set it up would write to standard output.
log = logging.getLogger("railbird")

T = TypeVar("T")

_RETRY_SECONDS = 0.25


class Subscriber:
    def __init__(
        self, client: Client, name: str | None, from_start: bool, reconnect_seconds: float
    ) -> None:
        self._client, self._name, self._reconnect_seconds = client, name, reconnect_seconds
        self._unread: deque[Entry] = deque()
        user = client.connection_pool.connection_kwargs.get("username") or "default"
        self._positions = keys.positions(user)
        self._saved = self._position_in(self._positions)
        start = records.before_oldest if from_start else records.latest
        known = self._saved or self._position_in(keys.SHARED_POSITIONS)
        self._taken: bytes = known or self._retrying(lambda: start(client))
        self._before = self._taken
        self._retrying(self._save)

    def take(self, wait: bool) -> Record | None:
        """The next record; asking for it acknowledges the one before."""
        self._before = self._taken
        self._retrying(self._save)
        while not self._unread:
            self._unread += self._retrying(lambda: self._read(wait))
            if not (self._unread or wait):
                return None
        entry = self._unread.popleft()
        self._taken = entry[0]
        return records.decode(entry)

    def acknowledge(self) -> None:
        """If Redis is away, the last record is delivered again next time."""
        with suppress(redis.RedisError):
            self._save()

    def put_back(self) -> None:
        """Undo the last `take`."""
        self._taken = self._before
        self._unread.clear()

    def close(self) -> None:
        self.acknowledge()
        self._client.close()

    def _position_in(self, key: str) -> bytes | None:
        return self._retrying(lambda: self._client.hget(key, self._name)) if self._name else None

    def _read(self, wait: bool) -> list[Entry]:
        try:
            return records.read_after(self._client, self._taken, wait)
        except FellBehindError:
            self._before = self._taken = records.before_oldest(self._client)
            self.acknowledge()
            raise

    def _save(self) -> None:
        if self._name and self._saved != self._taken:
            self._client.hset(self._positions, self._name, self._taken)
            self._saved = self._taken

    def _retrying(self, call: Callable[[], T]) -> T:
        failed_at = None
        while True:
            try:
                return call()
            except redis.exceptions.NoPermissionError:
                raise RailbirdError(
                    "these credentials cannot subscribe: on an up-to-date hub, "
                    "`railbird credentials NAME --role subscriber` makes some that can"
                ) from None
            except redis.AuthenticationError as error:
                raise RailbirdError(describe_error(error)) from None
            except redis.RedisError as error:
                if failed_at is None:
                    failed_at = time.monotonic()
                    log.warning("%s. The subscriber waits for it", describe_error(error))
                if time.monotonic() - failed_at >= self._reconnect_seconds:
                    lost = f"the connection to Redis was lost: {error}"
                    raise RedisUnreachableError(lost) from None
                time.sleep(_RETRY_SECONDS)
