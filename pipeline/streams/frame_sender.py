"""Gets an agent's frames into Redis once each, whatever became of the last attempt.

It keeps each table's frames back to a keyframe. After any surprise it asks Redis how far each
stream got and goes on from there, which also mends what a restarted Redis forgot. A stream that is
gone or closed is never made again, since a late worker could still commit to it: the table moves
to a new one.
"""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import redis

from glyphs.profile.spec import Profile
from pipeline.messages import Sight
from pipeline.streams import frames, hub_info, keys
from pipeline.streams.connection import Client, Command, entry_order
from pipeline.streams.frames import EncodedFrame

_LONGEST_STREAM = 20_000  # frames; workers keep half as many, so the rest are unread
_UNSAVED_FRAMES = 20  # Redis may forget its last second, and with it a keyframe


class HubStatus(NamedTuple):
    time_ms: int
    is_behind: bool
    """Whether frames should wait until its workers have caught up."""
    needing_keyframes: list[str]
    """The tables that cannot be read until their next keyframe."""


@dataclass
class _Route:
    stream: str
    delivered: int = 0
    """The last frame that Redis is known to have."""
    is_new: bool = True
    has_profile: bool = False
    recent: list[EncodedFrame] = field(default_factory=list)
    key_seq: int = 0

    def note(self, frame: EncodedFrame) -> None:
        if frame.is_key:
            self.key_seq = frame.seq
        if frame.sight is not Sight.VISIBLE:
            self.recent = []
        elif frame.seq == self.key_seq + _UNSAVED_FRAMES:
            self.recent = [kept for kept in self.recent if kept.seq >= self.key_seq]
        elif len(self.recent) > _LONGEST_STREAM:
            self.recent = []
        self.recent.append(frame)


class FrameSender:
    """Any call may raise a RedisError. Repeating it is safe."""

    def __init__(self, client: Client, profiles: Sequence[Profile] = ()) -> None:
        """`profiles` are those that the frames may name."""
        self.profiles = profiles
        # Not from the pool, which would hide that Redis has restarted by connecting again.
        pool = client.connection_pool
        self._connection = pool.connection_class(**pool.connection_kwargs)
        self._routes: dict[str, _Route] = {}
        self._is_in_step = False

    def deliver(self, batch: Sequence[EncodedFrame]) -> None:
        """A frame that closes a table comes alone, so that no retry repeats others with it."""
        if batch[0].sight is Sight.CLOSED:
            self._close(*batch)
            return
        for frame in batch:
            if frame.table not in self._routes:
                self._routes[frame.table] = _Route(frame.table, is_new=frame.seq == 1)
                self._is_in_step = False  # an earlier run may have begun it
        self._resume()
        self._send(batch)
        for frame in batch:
            self._routes[frame.table].note(frame)

    def close_table(self, table: str) -> None:
        """One that an earlier run left open."""
        route = self._routes.pop(table, None)
        self._call([frames.closing(route.stream if route else table)])

    def hub_status(self) -> HubStatus:
        self._resume()
        questions: list[Command] = [("GET", keys.HUB), ("TIME",)]
        for route in self._routes.values():
            questions.append(("XLEN", keys.frames(route.stream)))
            questions.append(("HGET", keys.progress("ocr", route.stream), "blind"))
        posted, (seconds, micros), *answers = self._call(questions)
        stalled = [
            table
            for (table, route), since in zip(self._routes.items(), answers[1::2], strict=True)
            if since and int(since) >= route.key_seq
        ]
        for table in stalled:  # the frame that was lost may have been the one with the profile
            self._routes[table].has_profile = False
        hub = hub_info.decode(posted)
        is_behind = bool(hub and hub.is_full) or max(answers[::2], default=0) >= _LONGEST_STREAM
        time_ms = int(seconds) * 1000 + int(micros) // 1000
        return HubStatus(time_ms, is_behind, stalled)

    def close(self) -> None:
        self._connection.disconnect()

    def _close(self, last: EncodedFrame) -> None:
        self._resume()
        route = self._routes.get(last.table) or _Route(last.table)
        route.recent = []  # workers delete a closed table, and it must not then be sent again
        self._call([last._replace(table=route.stream).command(may_create=False)])
        self._routes.pop(last.table, None)

    def _resume(self) -> None:
        if self._is_in_step:
            return
        routes = list(self._routes.items())
        ends = [("XREVRANGE", keys.frames(r.stream), "+", "-", "COUNT", 1) for _, r in routes]
        for (table, route), last in zip(routes, self._call(ends), strict=True):
            is_open = bool(last) and frames.CLOSED not in last[0][1][::2]
            is_unsent = route.is_new and not last
            route.delivered = entry_order(last[0][0])[0] if is_open else 0
            if not is_open and not is_unsent:
                route.stream = f"{table}+{secrets.token_hex(3)}"
            route.is_new, route.has_profile = not is_open, False
        for _, route in routes:
            self._send(route.recent)
        self._is_in_step = True

    def _send(self, batch: Sequence[EncodedFrame]) -> None:
        commands, begun = [], set()
        for frame in batch:
            route = self._routes[frame.table]
            if frame.seq > route.delivered:
                is_first = route.is_new and route.stream not in begun
                begun.add(route.stream)
                if frame.is_key and not route.has_profile:
                    frame, route.has_profile = frame.with_profile(self.profiles), True
                commands.append(frame._replace(table=route.stream).command(may_create=is_first))
        # All or none: a frame that arrived after a refused one would shut that out for good.
        replies = self._call([("MULTI",), *commands, ("EXEC",)])[-1] if commands else []
        if not all(isinstance(reply, bytes) for reply in replies):
            self._is_in_step = False
            raise redis.ResponseError("the hub has closed a table that is still watched")
        for frame in batch:
            route = self._routes[frame.table]
            route.delivered, route.is_new = max(route.delivered, frame.seq), False

    def _call(self, commands: Sequence[Command]) -> list[Any]:
        connection, replies, refusals = self._connection, [], []
        try:
            if commands:
                connection.send_packed_command(connection.pack_commands(commands))
            for _ in commands:
                try:
                    replies.append(connection.read_response())
                except redis.ResponseError as error:
                    replies.append(None)
                    refusals += [] if frames.is_repeat(error) else [error]
            if refusals:
                raise refusals[0]
        except redis.RedisError:
            self._is_in_step = False
            connection.disconnect()
            raise
        return replies
