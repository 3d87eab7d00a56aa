"""Connecting to Redis, with errors that a person can act on."""

from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import urlsplit

import redis
from redis import Redis

from glyphs.errors import RailbirdError

Client = Any
"""A `redis.Redis`. Its annotations mix in the asynchronous client's, and fit no call."""

Entry = tuple[bytes, dict[bytes, bytes]]
Argument = bytes | str | int
Command = Sequence[Argument]

ANSWER_SECONDS = 10
START = b"0-0"
"""The id before a stream's first."""

RUN_COMMANDS = """
local function run_commands(at)
  while at <= #ARGV do
    local length = tonumber(ARGV[at])
    redis.call(unpack(ARGV, at + 1, at + length))
    at = at + length + 1
  end
end
"""
"""Lua that runs what `flattened` made, from that place in the arguments on."""

_EVEN_IF_FULL = f"#!lua flags=allow-oom{RUN_COMMANDS}run_commands(1)"
_BAD_URL = (
    "the Redis URL must look like redis://USER:PASSWORD@HOST:6379/0, rediss://HOST or "
    "unix:///PATH, with any / ? # or % in the password written as %2F %3F %23 or %25"
)
_REFUSED = (
    "refused the name or password in its URL, which may have been revoked; "
    "`railbird credentials` on the hub makes a new URL"
)


class RedisUnreachableError(RailbirdError):
    pass


def client_for(url: str, answer_seconds: float = ANSWER_SECONDS) -> Client:
    """A client that never retries by itself, since a repeated write could land twice."""
    try:
        parts = urlsplit(url)
        # Else a piece of the password would be taken for the host, and be named in errors.
        if parts.scheme != "unix" and "@" in parts.path + parts.query + parts.fragment:
            raise ValueError
        client: Client = Redis.from_url(
            url, protocol=2, socket_connect_timeout=3, socket_timeout=answer_seconds
        )
        client.connection_pool.connection_class(**client.connection_pool.connection_kwargs)
    except (ValueError, TypeError):
        raise RailbirdError(_BAD_URL) from None
    return client


def connect(url: str, answer_seconds: float = ANSWER_SECONDS) -> Client:
    client = client_for(url, answer_seconds)
    try:
        client.ping()
    except redis.AuthenticationError as error:
        raise RailbirdError(f"Redis at {without_password(url)} {_REFUSED}") from error
    except redis.RedisError as error:
        raise RedisUnreachableError(
            f"cannot reach Redis at {without_password(url)}: {error}"
        ) from error
    return client


def is_hung(error: BaseException | None) -> bool:
    """Whether Redis gave no answer at all, rather than a refusal."""
    return error is not None and (isinstance(error, redis.TimeoutError) or is_hung(error.__cause__))


def now_ms(client: Client) -> int:
    seconds, micros = client.time()
    return int(seconds * 1000 + micros // 1000)


def describe_error(error: Exception) -> str:
    """The same words for the same problem, however the system reported it."""
    if isinstance(error, redis.AuthenticationError):
        return f"Redis {_REFUSED}"
    if isinstance(error, redis.ConnectionError | redis.TimeoutError):
        return "Redis does not answer: the hub has stopped, or the network is down"
    if isinstance(error, redis.exceptions.OutOfMemoryError):
        return "Redis is full"
    return str(error) or type(error).__name__


def without_password(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def entry_order(entry_id: bytes) -> tuple[int, int]:
    first, _, second = entry_id.partition(b"-")
    return int(first), int(second or 0)


def as_dict(flat: Sequence[bytes]) -> dict[bytes, bytes]:
    return dict(zip(flat[::2], flat[1::2], strict=True))


def flattened(commands: Iterable[Command]) -> list[Argument]:
    return [part for command in commands for part in (len(command), *command)]


def even_if_full(client: Client, *commands: Command) -> None:
    """One atomic step that a server at its `maxmemory` takes too. Only for small writes."""
    client.eval(_EVEN_IF_FULL, 0, *flattened(commands))


def streams_under(client: Client, prefix: str) -> list[bytes]:
    """The rest of each stream's key."""
    found = client.scan_iter(f"{prefix}*", count=2000, _type="stream")
    return sorted({key[len(prefix) :] for key in found})
