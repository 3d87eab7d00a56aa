"""What the routes read: the store, and Redis if it is there."""

import threading
from typing import Annotated

from fastapi import Depends, Request
from redis import RedisError

from pipeline.store.hands import HandStore
from pipeline.streams.connection import Client, RedisUnreachableError, without_password
from railbird._store import Store
from workers.settings import Settings
from workers.status import PipelineStatus, pipeline_status


class Backend:
    def __init__(self, settings: Settings, hands: HandStore, client: Client = None) -> None:
        self.settings, self.hands, self.store = settings, hands, Store(hands)
        self.expects_redis = client is not None or settings.redis_url is not None
        self.closing = threading.Event()
        self._client = client

    @property
    def redis(self) -> Client:
        """Raises RedisUnreachableError until a server has been found."""
        if self._client is None:
            self._client = self.settings.connect()
        return self._client

    def status(self) -> PipelineStatus | str:
        """Or, in words, why there is none."""
        try:
            return pipeline_status(self.redis, self.settings.url)
        except (RedisUnreachableError, RedisError):
            if self.settings.redis_url:
                return f"Redis at {without_password(self.settings.url)} cannot be reached."
            return "The pipeline is not running: start it with `railbird up`."


def _of_app(request: Request) -> Backend:
    backend: Backend = request.app.state.backend
    return backend


Sources = Annotated[Backend, Depends(_of_app)]
