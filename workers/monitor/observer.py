"""The status of a pipeline, as seen from outside, through any outage of its Redis."""

import threading

from msgspec import Struct
from redis import RedisError

from glyphs.errors import RailbirdError
from pipeline.streams.connection import Client, RedisUnreachableError, is_hung
from workers.config.settings import Settings
from workers.monitor.problems import of_redis
from workers.monitor.status import PipelineStatus, pipeline_status

_WAIT_SECONDS = 4


class Outage(Struct, kw_only=True):
    """What is known without Redis."""

    healthy: bool = False
    problems: list[str]


class Monitor:
    """Many threads may share one."""

    def __init__(self, settings: Settings, is_hub: bool = False) -> None:
        self._settings, self._is_hub = settings, is_hub
        self._client: Client = None
        self._hang: Exception | None = None
        self._waiting = threading.Lock()
        self.expects_redis = is_hub or settings.redis_url is not None
        """Whether one is configured, or has been seen."""

    @property
    def client(self) -> Client:
        """Raises RedisUnreachableError; at once, if Redis is known to hang."""
        if hang := self._hang:
            raise RedisUnreachableError from hang
        if (client := self._client) is None:
            client = self._client = self._settings.connect(_WAIT_SECONDS)
            self.expects_redis = True
        return client

    def status(self) -> PipelineStatus | Outage:
        try:
            return pipeline_status(self.client, self._settings.url)
        except (RedisError, RailbirdError) as error:
            return Outage(problems=[self.failed(error)])

    def failed(self, error: Exception) -> str:
        """Take note that a use of `client` failed, and say why."""
        self._client = None  # the next private server may have another password
        if is_hung(error) and self._waiting.acquire(blocking=False):
            self._hang, self.expects_redis = error, True
            threading.Thread(target=self._await_answer, daemon=True).start()
        return of_redis(self._settings, error, self._is_hub)

    def _await_answer(self) -> None:
        while self._hang:
            try:
                self._settings.connect(_WAIT_SECONDS).close()
                self._hang = None
            except RailbirdError as error:
                self._hang = error if is_hung(error) else None
        self._waiting.release()
