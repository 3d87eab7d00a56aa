"""Following the records as they are made."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Generic, Literal, Self, TypeVar, cast, overload

from glyphs.errors import RailbirdError
from pipeline.poker.records import KINDS, Hand, Record

if TYPE_CHECKING:
    from pipeline.streams.subscriber import Subscriber


R = TypeVar("R", bound=Record, covariant=True)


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
    # Imported late, so that the command line starts quickly.
    from pipeline.streams.subscriber import Subscriber
    from workers.config.settings import current_settings

    settings = current_settings()
    client = replace(settings, redis_url=redis_url or settings.redis_url).connect()
    subscriber = Subscriber(client, name, from_start, reconnect_seconds)
    return Subscription(subscriber, _as_set(table), kinds, follow)


class Subscription(Generic[R]):
    """Made by `subscribe`; iterate over it.

    A record counts as handled once the next is asked for or the loop is left. Inside a `with`
    block, a record whose handling raised is delivered again next time; so is one that a killed
    subscriber was holding.
    """

    def __init__(
        self, subscriber: "Subscriber", tables: set[str], kinds: set[str], follow: bool
    ) -> None:
        self._subscriber = subscriber
        self._tables, self._kinds, self._follow = tables, kinds, follow

    def __iter__(self) -> Iterator[R]:
        try:
            while True:
                yield self.__next__()
        except StopIteration:
            return
        except GeneratorExit:
            self._subscriber.acknowledge()
            raise

    def __next__(self) -> R:
        while record := self._subscriber.take(wait=self._follow):
            names = {record.table, record.table.rpartition("/")[0]}
            if names & (self._tables or names) and record.kind in (self._kinds or KINDS):
                return cast(R, record)
        raise StopIteration

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type:
            self._subscriber.put_back()
        self.close()

    def close(self) -> None:
        self._subscriber.close()


def _as_set(choice: str | Iterable[str] | None) -> set[str]:
    return {choice} if isinstance(choice, str) else set(choice or ())
