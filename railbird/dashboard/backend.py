"""What the routes read: the store, and Redis if it is there."""

import threading
from contextlib import suppress
from functools import lru_cache
from typing import Annotated

from fastapi import Depends, Request
from redis import RedisError

from glyphs.errors import ProfileError
from glyphs.profile.spec import Profile, load_profile
from pipeline.store.hands import HandStore
from pipeline.streams import profiles
from pipeline.streams.connection import Client, RedisUnreachableError
from railbird._store import Store
from workers.config.settings import Settings
from workers.monitor.observer import Monitor


class Backend:
    def __init__(self, settings: Settings, hands: HandStore, is_hub: bool = False) -> None:
        self.settings, self.hands, self.store = settings, hands, Store(hands)
        self.monitor = Monitor(settings, is_hub)
        self.closing = threading.Event()
        self.profile = lru_cache(32)(self._find_profile)

    @property
    def redis(self) -> Client:
        return self.monitor.client

    def _find_profile(self, reference: str) -> Profile:
        """Redis may have another machine's profile, or one that has since been edited."""
        try:
            return load_profile(reference)
        except ProfileError:
            with suppress(RedisError, RedisUnreachableError):
                return profiles.fetch(self.redis, reference)
            raise


def _of_app(request: Request) -> Backend:
    backend: Backend = request.app.state.backend
    return backend


AppBackend = Annotated[Backend, Depends(_of_app)]
