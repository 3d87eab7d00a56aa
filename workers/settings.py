"""Where things are, by the environment."""

import os
import tempfile
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import Self

from platformdirs import user_data_path

from glyphs.errors import RailbirdError
from pipeline.streams.connection import Client, RedisUnreachableError, connect

_MAX_SOCKET_PATH = 100  # bytes; the systems allow a few more


@dataclass(frozen=True)
class Settings:
    home: Path
    redis_url: str | None = None
    """None for the private server of this home."""

    @classmethod
    def from_environment(cls) -> Self:
        if os.environ.get("RAILBIRD_DATABASE_URL"):
            raise RailbirdError(
                "RAILBIRD_DATABASE_URL is set, but this version stores hands only in SQLite, "
                "under RAILBIRD_HOME: unset it"
            )
        home = os.environ.get("RAILBIRD_HOME") or user_data_path("railbird", appauthor=False)
        return cls(Path(home).expanduser().resolve(), os.environ.get("RAILBIRD_REDIS_URL") or None)

    @property
    def store_path(self) -> Path:
        return self.home / "railbird.sqlite3"

    @property
    def redis_folder(self) -> Path:
        return self.home / "redis"

    @property
    def socket_path(self) -> Path:
        path = self.redis_folder / "redis.sock"
        if len(bytes(path)) <= _MAX_SOCKET_PATH and not set("?#%") & set(str(path)):
            return path
        digest = blake2b(bytes(self.home), digest_size=8).hexdigest()
        return Path(tempfile.gettempdir(), f"railbird-{digest}", "redis.sock")

    @property
    def url(self) -> str:
        return self.redis_url or f"unix://{self.socket_path}"

    def make_home(self) -> None:
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise RailbirdError(
                f"cannot use {self.home} as RAILBIRD_HOME: {error.strerror}"
            ) from error

    def connect(self) -> Client:
        """Connect to a server that is already running."""
        try:
            return connect(self.url)
        except RedisUnreachableError as error:
            if self.redis_url:
                raise
            raise RedisUnreachableError(
                f"Railbird is not running for {self.home}: run `railbird up` first, "
                "or set RAILBIRD_REDIS_URL to a hub's Redis"
            ) from error
