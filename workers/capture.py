"""A capture agent's loop: shots in, frames onto Redis."""

import threading
import time
from collections.abc import Iterable
from contextlib import suppress

import redis
import structlog

from pipeline.capture.agent import Agent
from pipeline.capture.recorder import Recorder
from pipeline.capture.shot import Shot
from pipeline.streams import frames
from pipeline.streams.connection import Client

log = structlog.get_logger()

_RETRY_SECONDS = 1.0
_HINT_AFTER_MS = 5000


def capture(
    client: Client,
    agent: Agent,
    shots: Iterable[Shot],
    stop: threading.Event,
    recorder: Recorder | None = None,
) -> int:
    """Run until the shots end or `stop` is set. Returns how many frames Redis did not take."""
    lost, retry_at, hint_ms = 0, None, None
    log.info("watching")
    try:
        for shot in shots:
            if stop.is_set():
                break
            if retry_at is not None and time.monotonic() >= retry_at:
                agent.start_afresh()
                sending = True
            else:
                sending = retry_at is None
            outgoing = agent.watch(shot)
            if recorder:
                recorder.add(shot, agent.in_view)
            hint_ms = hint_ms or shot.time_ms + _HINT_AFTER_MS
            if not agent.streams and shot.time_ms >= hint_ms:
                log.info(
                    "no table yet: one is found once a hand is dealt and every seat is in view"
                )
                hint_ms += 60 * _HINT_AFTER_MS
            if not sending:
                lost += len(outgoing)
                continue
            try:
                frames.publish(client, outgoing)
            except redis.RedisError as error:
                if retry_at is None:
                    log.error("Redis is not taking frames; trying on", cause=str(error))
                lost, retry_at = lost + len(outgoing), time.monotonic() + _RETRY_SECONDS
            else:
                if retry_at is not None and outgoing:
                    log.info("Redis takes frames again", lost=lost)
                    retry_at = None
    finally:
        with suppress(redis.RedisError):  # the hub closes silent tables by itself
            frames.publish(client, agent.close())
    return lost
