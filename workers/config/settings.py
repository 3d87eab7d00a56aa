"""Where things are and how much is kept: by the environment, or else by one TOML file."""

import os
import tempfile
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from glyphs.errors import RailbirdError
from glyphs.home import railbird_home
from workers.config.settings_file import read_settings_file

if TYPE_CHECKING:  # each is slow to import, and many commands need only one
    from pipeline.store.hands import HandStore
    from pipeline.streams.connection import Client

TEXTS = ("redis_url", "database_url", "token", "log_level")
NUMBERS = ("spool_mb", "redis_mb", "kept_records", "silence_seconds")

_LEVELS = ("debug", "info", "warning", "error")
_MAX_SOCKET_PATH = 100  # bytes; the systems allow a few more


def variable(setting: str) -> str:
    return f"RAILBIRD_{setting.upper()}"


@dataclass(frozen=True)
class Settings:
    home: Path
    redis_url: str | None = field(default=None, repr=False)
    """None for the private server of this home."""
    database_url: str | None = field(default=None, repr=False)
    """None for the SQLite file of this home."""
    token: str | None = field(default=None, repr=False)
    log_level: str | None = None
    spool_mb: int = 1000
    redis_mb: int = 2000
    """What a hub lets a Redis without a `maxmemory` grow to."""
    kept_records: int = 50_000
    silence_seconds: int = 600
    commands: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The file's tables: defaults for each command's options."""

    @classmethod
    def load(cls) -> Self:
        path, written = read_settings_file(TEXTS + NUMBERS)
        values: dict[str, Any] = {}
        for name in TEXTS + NUMBERS:
            if text := os.environ.get(variable(name), "").strip():
                values[name] = _checked(name, text, variable(name))
            elif written.get(name, "") != "":
                values[name] = _checked(name, written[name], f"{path}: `{name}`")
        commands = {name: table for name, table in written.items() if isinstance(table, dict)}
        return cls(railbird_home(), commands=commands, **values)

    @property
    def store_path(self) -> Path:
        return self.home / "railbird.sqlite3"

    @property
    def spool_folder(self) -> Path:
        return self.home / "spool"

    @property
    def redis_folder(self) -> Path:
        return self.home / "redis"

    @property
    def password_path(self) -> Path:
        """The private server has a password only while it listens on a network."""
        return self.redis_folder / "password"

    @property
    def socket_path(self) -> Path:
        path = self.redis_folder / "redis.sock"
        if len(bytes(path)) <= _MAX_SOCKET_PATH and not set("?#%") & set(str(path)):
            return path
        digest = blake2b(bytes(self.home), digest_size=8).hexdigest()
        return Path(tempfile.gettempdir(), f"railbird-{digest}", "redis.sock")

    @property
    def url(self) -> str:
        if self.redis_url:
            return self.redis_url
        try:
            return f"unix://:{self.password_path.read_text()}@{self.socket_path}"
        except OSError:
            return f"unix://{self.socket_path}"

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

    def connect(self, answer_seconds: float | None = None) -> "Client":
        """Connect to a server that is already running."""
        from pipeline.streams.connection import (
            ANSWER_SECONDS,
            RedisUnreachableError,
            connect,
            is_hung,
        )

        try:
            return connect(self.url, answer_seconds or ANSWER_SECONDS)
        except RedisUnreachableError as error:
            if self.redis_url or is_hung(error):
                raise
            raise RedisUnreachableError(
                f"Railbird is not running for {self.home}: run `railbird up` first, "
                "or set RAILBIRD_REDIS_URL to a hub's Redis"
            ) from error


def _checked(name: str, value: object, source: str) -> str | int:
    if name in NUMBERS:
        if not (str(value).isdecimal() and len(str(value)) < 13 and int(str(value)) > 0):
            raise RailbirdError(f"{source} must be a whole number above 0")
        return int(str(value))
    if not isinstance(value, str):
        raise RailbirdError(f"{source} must be text in quotes")
    if name == "log_level" and value.lower() not in _LEVELS:
        raise RailbirdError(f"{source} must be debug, info, warning or error")
    return value.strip()
