"""Routes for the tables being watched: what each shows now, and its records as they come."""

import asyncio
import base64
import io
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from typing import Annotated

import redis
from fastapi import Header, Query
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from msgspec import Struct
from PIL import Image

from glyphs.errors import FellBehindError, ProfileError
from pipeline.analytics.filter import Filter
from pipeline.analytics.results import PlayerStats
from pipeline.reducer.emit.evidence import TextScreen, format_screen
from pipeline.store.database import reading
from pipeline.store.read import people
from pipeline.streams import frames, keys, profiles, records
from pipeline.streams.connection import Client, RedisUnreachableError
from railbird.dashboard.backend import Backend, Sources
from railbird.dashboard.pictures import Fields, canvas_at, fields_of
from railbird.dashboard.routing import ENTRY_ID, Paging, answers, router
from workers.jobs import ocr_job
from workers.jobs.reduce_job import load_state
from workers.jobs.stages import Stage
from workers.monitor.table_status import TableStatus, table_statuses

_POLL_SECONDS = 0.1
_PING_SECONDS = 15


class LiveTable(Struct):
    stream: str
    name: str
    title: str | None
    site: str | None
    sight: str
    fields: TextScreen
    """What each field reads; null for an unreadable one."""
    verified: int
    partial: int


class LiveFrame(Struct):
    seq: int
    image: str
    """A `data:` address."""
    layout: Fields
    fields: TextScreen


@answers("GET", "/tables")
def tables(sources: Sources, paging: Paging) -> list[LiveTable]:
    client = sources.redis

    def fetch(limit: int, offset: int) -> Iterator[LiveTable]:
        streams = frames.tables(client)[offset : offset + limit]
        statuses = table_statuses(client, sources.hands, streams)
        return (_table(client, *pair) for pair in zip(streams, statuses, strict=True))

    return paging.page(fetch)


@answers("GET", "/tables/frame")
def latest_frame(sources: Sources, stream: str) -> LiveFrame | None:
    """The last frame that was read, with its readings; null while the table cannot be seen."""
    state = ocr_job.load_state(sources.redis.hget(keys.progress(Stage.OCR, stream), "state"))
    kept = frames.between(sources.redis, stream, state.key_seq, state.seq) if state.key_seq else ()
    canvas = canvas_at(kept, state.seq)
    if canvas is None:
        return None
    with suppress(ProfileError):
        profiles.fetch(sources.redis, canvas.key.table.profile)
    Image.fromarray(canvas.picture).save(jpeg := io.BytesIO(), "JPEG", quality=88, subsampling=0)
    image = "data:image/jpeg;base64," + base64.b64encode(jpeg.getvalue()).decode()
    return LiveFrame(state.seq, image, fields_of(canvas.key), state.values)


@answers("GET", "/tables/players")
def seated(
    sources: Sources, site: str, name: Annotated[list[str], Query(max_length=10)]
) -> dict[str, PlayerStats]:
    """The statistics of some names, leaving out those that the store does not know."""
    with reading(sources.hands.engine) as connection:
        known = people.known_among(connection, name, site)
    return {one: sources.store.player(one, Filter(site=site)) for one in known}


@router.get("/events", response_class=StreamingResponse)
async def events(
    sources: Sources,
    kind: Annotated[list[str] | None, Query()] = None,
    last_event_id: Annotated[str | None, Header(pattern=ENTRY_ID)] = None,
) -> StreamingResponse:
    """Records as server-sent events, named by their kind: new ones, or those after an id.

    The event `gap` says that some records after that id are no longer kept.
    """
    latest = await run_in_threadpool(lambda: records.latest(sources.redis))
    cursor = last_event_id.encode() if last_event_id else latest
    return StreamingResponse(_follow(sources, cursor, kind), media_type="text/event-stream")


async def _follow(backend: Backend, cursor: bytes, kinds: list[str] | None) -> AsyncIterator[bytes]:
    yield b"retry: 1000\nid: %b\n\n" % cursor
    quiet = 0.0
    with suppress(redis.RedisError, RedisUnreachableError):  # the browser comes back, and resumes
        client = await run_in_threadpool(lambda: backend.redis)
        while not backend.closing.is_set():
            try:
                entries = await run_in_threadpool(records.read_after, client, cursor, False)
            except FellBehindError:
                cursor = await run_in_threadpool(records.before_oldest, client)
                yield b"id: %b\nevent: gap\ndata: {}\n\n" % cursor
                continue
            for cursor, entry in entries:
                if b"json" in entry and (not kinds or entry[b"kind"].decode() in kinds):
                    yield b"id: %b\nevent: %b\ndata: %b\n\n" % (
                        cursor,
                        entry[b"kind"],
                        entry[b"json"],
                    )
            if not entries:
                await asyncio.sleep(_POLL_SECONDS)
                if (quiet := quiet + _POLL_SECONDS) > _PING_SECONDS:
                    quiet = 0
                    yield b":\n\n"


def _table(client: Client, stream: str, status: TableStatus) -> LiveTable:
    state = load_state(client.hget(keys.progress(Stage.REDUCE, stream), "state"))
    info, site = state.info, None
    with suppress(ProfileError):
        site = profiles.fetch(client, info.profile).spec.site if info else None
    return LiveTable(
        stream=stream,
        name=status.name,
        title=status.title,
        site=site,
        sight=status.sight,
        fields=format_screen(state.reducer.screen),
        verified=status.verified,
        partial=status.partial,
    )
