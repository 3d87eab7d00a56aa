"""Following the records as they are made."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Self

from glyphs.errors import RailbirdError
from pipeline.poker.records import KINDS, Record


def subscribe(
    *,
    table: str | Iterable[str] | None = None,
    kind: str | Iterable[str] | None = None,
    name: str | None = None,
    from_start: bool = False,
    follow: bool = True,
    redis_url: str | None = None,
) -> "Subscription":
    """Typed records from a running Railbird, in order for each table.

    Args:
        table: Only this table, or these.
        kind: Only `prebetting`, `betting`, `showdown` or `hand` records, or several of them.
        name: Keeps this subscriber's place in Redis, so that it resumes where it stopped.
        from_start: Begin with the oldest record that is kept, instead of the next new one.
            A name that has a place already keeps it.
        follow: Wait for more records; if false, end once there are none left.
        redis_url: Instead of RAILBIRD_REDIS_URL or the server of RAILBIRD_HOME.

    Raises:
        RailbirdError: If a kind is unknown, or Redis cannot be reached, now or later.
    """
    kinds = _as_set(kind)
    if unknown := sorted(kinds - set(KINDS)):
        raise RailbirdError(
            f"unknown kind of record {unknown[0]!r}: choose from {', '.join(KINDS)}"
        )
    return Subscription(_as_set(table), kinds, name, from_start, follow, redis_url)


class Subscription:
    """Made by `subscribe`; iterate over it.

    A record counts as handled once the next is asked for or the loop is left. Inside a `with`
    block, a record whose handling raised is delivered again next time; so is one that a killed
    subscriber was holding.
    """

    def __init__(
        self,
        tables: set[str],
        kinds: set[str],
        name: str | None,
        from_start: bool,
        follow: bool,
        redis_url: str | None,
    ) -> None:
        # Imported late, so that the command line starts quickly.
        from pipeline.streams.subscriber import Subscriber
        from workers.settings import Settings

        settings = Settings.from_environment()
        client = replace(settings, redis_url=redis_url or settings.redis_url).connect()
        self._subscriber = Subscriber(client, name, from_start)
        self._tables, self._kinds, self._follow = tables, kinds, follow

    def __iter__(self) -> Iterator[Record]:
        try:
            while True:
                yield self.__next__()
        except StopIteration:
            return
        except GeneratorExit:
            with suppress(RailbirdError):
                self._subscriber.acknowledge()
            raise

    def __next__(self) -> Record:
        while record := self._subscriber.take(wait=self._follow):
            if record.table in (self._tables or [record.table]) and (
                record.kind in (self._kinds or KINDS)
            ):
                return record
        raise StopIteration

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type:
            self._subscriber.put_back()
        self.close()

    def close(self) -> None:
        with suppress(RailbirdError):
            self._subscriber.acknowledge()
        self._subscriber.close()


def _as_set(choice: str | Iterable[str] | None) -> set[str]:
    return {choice} if isinstance(choice, str) else set(choice or ())
