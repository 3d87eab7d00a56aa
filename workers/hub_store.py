"""The hub's store, as a worker finds it."""

import os
from pathlib import Path

import structlog

from pipeline.store.database import StoreError
from pipeline.store.hands import HandStore
from pipeline.streams import keys
from pipeline.streams.connection import Client

_stores: dict[bytes, HandStore] = {}


def hub_store(client: Client) -> HandStore | None:
    """The store that the hub named, if this machine can reach it. No other will do.

    A database's password is never put in Redis, so a worker needs its own URL for one.
    """
    store_id, where = client.hmget(keys.HUB, "store_id", "store")
    if store_id and store_id not in _stores:
        path = Path(where.decode())
        if place := path if path.is_file() else os.environ.get("RAILBIRD_DATABASE_URL"):
            try:
                store = HandStore(place, migrate=False)
            except StoreError as error:
                structlog.get_logger().warning("store out of reach", cause=str(error))
                return None
            if store.id == store_id.decode():
                _stores[store_id] = store
            else:
                store.close()
    return _stores.get(store_id)
