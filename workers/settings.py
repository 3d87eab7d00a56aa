"""Where things are, by the environment."""

import os
import tempfile
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING, Self

from glyphs.errors import RailbirdError
from glyphs.home import railbird_home

if TYPE_CHECKING:  # each is slow to import, and many commands need only one
    from pipeline.store.hands import HandStore
    from pipeline.streams.connection import Client

_MAX_SOCKET_PATH = 100  # bytes; the systems allow a few more


@dataclass(frozen=True)
class Settings:
    home: Path
    redis_url: str | None = None
    """None for the private server of this home."""
    database_url: str | None = field(default=None, repr=False)
    """None for the SQLite file of this home."""

    @classmethod
    def from_environment(cls) -> Self:
        return cls(
            railbird_home(),
            os.environ.get("RAILBIRD_REDIS_URL") or None,
            os.environ.get("RAILBIRD_DATABASE_URL") or None,
        )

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

    def open_store(self) -> "HandStore":
        from pipeline.store.hands import HandStore

        if self.database_url is None:
            self.make_home()
        return HandStore(self.database_url or self.store_path)

    def connect(self) -> "Client":
        """Connect to a server that is already running."""
        from pipeline.streams.connection import RedisUnreachableError, connect

        try:
            return connect(self.url)
        except RedisUnreachableError as error:
            if self.redis_url:
                raise
            raise RedisUnreachableError(
                f"Railbird is not running for {self.home}: run `railbird up` first, "
                "or set RAILBIRD_REDIS_URL to a hub's Redis"
            ) from error
