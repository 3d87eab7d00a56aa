"""Following the records as they are made."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, Generic, Literal, Self, TypeVar, cast, overload

import redis

from glyphs.errors import FellBehindError, RailbirdError
from pipeline.poker.records import KINDS, Hand, Record
from pipeline.streams import keys, records
from pipeline.streams.connection import Client, Entry, RedisUnreachableError, describe_error
from workers.config.settings import current_settings

# Not structlog, which in a program that has not set it up would write to standard output.
log = logging.getLogger("railbird")

R = TypeVar("R", bound=Record, covariant=True)
T = TypeVar("T")

_RETRY_SECONDS = 0.25


@overload
def subscribe(
    *,
    table: str | Iterable[str] | None = ...,
    kind: Literal["hand"],
    name: str | None = ...,
    from_start: bool = ...,
    follow: bool = ...,
    redis_url: str | None = ...,
    reconnect_seconds: float = ...,
) -> "Subscription[Hand]": ...


@overload
def subscribe(
    *,
    table: str | Iterable[str] | None = ...,
    kind: str | Iterable[str] | None = ...,
    name: str | None = ...,
    from_start: bool = ...,
    follow: bool = ...,
    redis_url: str | None = ...,
    reconnect_seconds: float = ...,
) -> "Subscription[Record]": ...


def subscribe(
    *,
    table: str | Iterable[str] | None = None,
    kind: str | Iterable[str] | None = None,
    name: str | None = None,
    from_start: bool = False,
    follow: bool = True,
    redis_url: str | None = None,
    reconnect_seconds: float = 30,
) -> "Subscription[Any]":
    """Typed records from a running Railbird, in order for each table.

    Args:
        table: Only this table, or these. An agent's name stands for all its tables.
        kind: Only `prebetting`, `betting`, `showdown` or `hand` records, or several of them.
        name: Keeps this subscriber's place in Redis, so that it resumes where it stopped.
        from_start: Begin with the oldest record that is kept, instead of the next new one.
            A name that has a place already keeps it.
        follow: Wait for more records; if false, end once there are none left.
        redis_url: Instead of RAILBIRD_REDIS_URL or the server of RAILBIRD_HOME.
        reconnect_seconds: How long to wait for a Redis that has gone away, as in a restart.

    Raises:
        FellBehindError: While iterating, if records were dropped before they were read.
            Iterating again goes on from the oldest that is kept.
        RailbirdError: If a kind is unknown, or Redis cannot be reached, now or later.
    """
    kinds = _as_set(kind)
    if unknown := sorted(kinds - set(KINDS)):
        raise RailbirdError(
            f"unknown kind of record {unknown[0]!r}: choose from {', '.join(KINDS)}"
        )
    settings = current_settings()
    client = replace(settings, redis_url=redis_url or settings.redis_url).connect()
    return Subscription(client, _as_set(table), kinds, name, from_start, follow, reconnect_seconds)


class Subscription(Generic[R]):
    """Made by `subscribe`; iterate over it.

    A record counts as handled once the next is asked for or the loop is left. Inside a `with`
    block, a record whose handling raised is delivered again next time; so is one that a killed
    subscriber was holding.
    """

    def __init__(
        self,
        client: Client,
        tables: set[str],
        kinds: set[str],
        name: str | None,
        from_start: bool,
        follow: bool,
        reconnect_seconds: float,
    ) -> None:
        self._client, self._reconnect_seconds = client, reconnect_seconds
        self._tables, self._kinds, self._name, self._follow = tables, kinds, name, follow
        self._unread: deque[Entry] = deque()
        user = client.connection_pool.connection_kwargs.get("username") or "default"
        self._positions = keys.positions(user)
        self._saved = self._position_in(self._positions)
        start = records.before_oldest if from_start else records.latest
        known = self._saved or self._position_in(keys.SHARED_POSITIONS)
        self._before = self._taken = known or self._retrying(lambda: start(client))
        self._retrying(self._save)

    def __iter__(self) -> Iterator[R]:
        try:
            while record := self._next():
                yield record
        except GeneratorExit:
            self._acknowledge()
            raise

    def __next__(self) -> R:
        if record := self._next():
            return record
        raise StopIteration

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type:
            self._taken = self._before
            self._unread.clear()
        self.close()

    def close(self) -> None:
        self._acknowledge()
        self._client.close()

    def _next(self) -> R | None:
        while True:
            self._before = self._taken
            self._retrying(self._save)
            while not self._unread:
                self._unread += self._retrying(self._read)
                if not (self._unread or self._follow):
                    return None
            entry = self._unread.popleft()
            self._taken = entry[0]
            record = records.decode(entry)
            names = {record.table, record.table.rpartition("/")[0]}
            if names & (self._tables or names) and record.kind in (self._kinds or KINDS):
                return cast(R, record)

    def _read(self) -> list[Entry]:
        try:
            return records.read_after(self._client, self._taken, self._follow)
        except FellBehindError:
            self._before = self._taken = records.before_oldest(self._client)
            self._acknowledge()
            raise

    def _position_in(self, key: str) -> bytes | None:
        return self._retrying(lambda: self._client.hget(key, self._name)) if self._name else None

    def _acknowledge(self) -> None:
        """If Redis is away, the last record is delivered again next time."""
        with suppress(redis.RedisError):
            self._save()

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


def _as_set(choice: str | Iterable[str] | None) -> set[str]:
    return {choice} if isinstance(choice, str) else set(choice or ())
