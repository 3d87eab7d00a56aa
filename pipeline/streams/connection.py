"""Connecting to Redis, with errors that a person can act on."""

from typing import Any
from urllib.parse import urlsplit

import redis
from redis import Redis

from glyphs.errors import RailbirdError

Client = Any
"""A `redis.Redis`. Its annotations mix in the asynchronous client's, and fit no call."""

Entry = tuple[bytes, dict[bytes, bytes]]


class RedisUnreachableError(RailbirdError):
    pass


def connect(url: str) -> Client:
    """A client that never retries by itself, since a repeated write could land twice."""
    try:
        client = Redis.from_url(url, protocol=2, socket_connect_timeout=3, socket_timeout=10)
        client.ping()
    except ValueError as error:
        raise RailbirdError(
            "the Redis URL must look like redis://host:6379/0, rediss://host or unix:///path"
        ) from error
    except redis.RedisError as error:
        raise RedisUnreachableError(
            f"cannot reach Redis at {without_password(url)}: {error}"
        ) from error
    return client


def without_password(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def entry_order(entry_id: bytes) -> tuple[int, int]:
    first, _, second = entry_id.partition(b"-")
    return int(first), int(second or 0)
