"""What the routes read: the store, and Redis if it is there."""

import threading
from typing import Annotated

from fastapi import Depends, Request

from pipeline.store.hands import HandStore
from pipeline.streams.connection import Client
from railbird._store import Store
from workers.config.settings import Settings
from workers.monitor.observer import Monitor


class Backend:
    def __init__(self, settings: Settings, hands: HandStore, is_hub: bool = False) -> None:
        self.settings, self.hands, self.store = settings, hands, Store(hands)
        self.monitor = Monitor(settings, is_hub)
        self.closing = threading.Event()

    @property
    def redis(self) -> Client:
        return self.monitor.client


def _of_app(request: Request) -> Backend:
    backend: Backend = request.app.state.backend
    return backend


AppBackend = Annotated[Backend, Depends(_of_app)]
