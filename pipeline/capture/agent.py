"""The capture stage: shots of a whole screen in, numbered frames of each table out. No I/O."""

import re
import secrets
from collections.abc import Sequence

import structlog

from glyphs.finding.placement import Placement
from glyphs.geometry import Box
from glyphs.profile import Profile
from pipeline.capture.shot import Shot
from pipeline.capture.tracker import Table, Tracker
from pipeline.streams.messages import Frame, Keyframe, Sight, TableInfo
from pipeline.streams.tiles import TileEncoder

log = structlog.get_logger()

KEYFRAME_MS = 20_000
"""Bounds what a worker replays to rebuild a picture, and how long a lost frame blinds it."""
HEARTBEAT_MS = 1000

Outgoing = list[tuple[str, Frame]]
"""Frames, each with the key of its table's stream."""


class Agent:
    def __init__(self, name: str, profiles: Sequence[Profile], tags: Sequence[str] = ()) -> None:
        self._name = name
        self._tags = tuple(tags)
        # A name is anyone's text, and a restarted agent must not resume an old stream.
        self._prefix = f"{re.sub('[^A-Za-z0-9_.-]', '_', name)[:40]}:{secrets.token_hex(4)}"
        self._tracker = Tracker(profiles)
        self._feeds: dict[int, _Feed] = {}
        self.streams: list[str] = []
        """Every table found so far."""
        self.in_view: list[Box] = []

    def watch(self, shot: Shot) -> Outgoing:
        tables = self._tracker.update(shot)
        self.in_view = [table.placement.box for table in tables if table.sight is Sight.VISIBLE]
        outgoing = []
        for table in tables:
            feed = self._feeds.get(table.number) or self._open(table)
            if frame := feed.next_frame(table, shot):
                outgoing.append((feed.stream, frame))
            if table.sight is Sight.CLOSED:
                del self._feeds[table.number]
        return outgoing

    def start_afresh(self) -> None:
        """Send keyframes next, because frames were lost on the way."""
        for feed in self._feeds.values():
            feed.placement = None

    def close(self) -> Outgoing:
        feeds, self._feeds = self._feeds.values(), {}
        return [(feed.stream, Frame(feed.seq + 1, feed.seen_ms, Sight.CLOSED)) for feed in feeds]

    def _open(self, table: Table) -> "_Feed":
        title = table.window.title if table.window else None
        profile = table.placement.profile.reference
        info = TableInfo(f"{self._name}/{table.number}", profile, title, self._tags)
        feed = self._feeds[table.number] = _Feed(f"{self._prefix}-{table.number}", info)
        self.streams.append(feed.stream)
        box = ",".join(map(str, table.placement.box))
        scale = f"{table.placement.scale:.0%}"
        log.info("table found", table=info.name, profile=profile, at=box, scale=scale, title=title)
        return feed


class _Feed:
    """One table's stream of frames."""

    def __init__(self, stream: str, info: TableInfo) -> None:
        self.stream = stream
        self.seq = self.seen_ms = 0
        self.placement: Placement | None = None
        self._info = info
        self._sight = Sight.VISIBLE
        self._encoder = TileEncoder(1, 1)
        self._key_ms = self._changed_ms = self._sent_ms = 0

    def next_frame(self, table: Table, shot: Shot) -> Frame | None:
        self.seen_ms = shot.time_ms
        key, tiles = None, b""
        if table.sight is Sight.VISIBLE:
            key = self._keyframe(table.placement)
            if key or table.view.may_have_changed:
                tiles = self._encoder.encode(table.view.bgrx)
            self._changed_ms = shot.time_ms if tiles else self._changed_ms
        else:
            self.placement = None
        if table.sight is not self._sight:
            self._sight = table.sight
            log.info(f"table {table.sight}", table=self._info.name)
        elif not tiles and shot.time_ms - self._sent_ms < HEARTBEAT_MS:
            return None
        self.seq, self._sent_ms = self.seq + 1, shot.time_ms
        return Frame(self.seq, shot.time_ms, table.sight, key, tiles)

    def _keyframe(self, placement: Placement) -> Keyframe | None:
        before, self.placement = self.placement, placement
        # A window that has only moved shows the same picture.
        same_layout = before is not None and before.anchors == placement.anchors
        if same_layout and self._changed_ms - self._key_ms < KEYFRAME_MS:
            return None
        size = placement.size
        self._encoder, self._key_ms = TileEncoder(*size), self.seen_ms
        return Keyframe(self._info, *size, placement.anchors)
