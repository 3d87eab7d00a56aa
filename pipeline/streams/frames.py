"""A table's stream of frames. An entry's id is its frame's number, so a repeat cannot land."""

from collections.abc import Iterable, Iterator

import msgspec
import redis

from pipeline.streams import keys, profiles
from pipeline.streams.connection import Client, Entry
from pipeline.streams.messages import VERSION, Frame
from pipeline.streams.tiles import CorruptFrameError

MAX_FRAMES = 20_000
"""Per table, if no worker reads them: about 200 MB, or over an hour of ordinary play."""

_PAGE = 100
_decoder = msgspec.msgpack.Decoder(Frame)


def publish(client: Client, frames: Iterable[tuple[str, Frame]]) -> None:
    pipe = client.pipeline(transaction=False)
    for table, frame in frames:
        if frame.key:
            profiles.send_for_table(client, table, frame.key.table.profile)
        payload = {"frame": msgspec.msgpack.encode(frame)}
        pipe.xadd(keys.frames(table), payload, id=f"{frame.seq}-0", maxlen=MAX_FRAMES)
        pipe.sadd(keys.TABLES, table)
    for reply in pipe.execute(raise_on_error=False):
        if isinstance(reply, redis.RedisError) and "equal or smaller" not in str(reply):
            raise reply


def decode(entry: Entry) -> Frame:
    try:
        frame = _decoder.decode(entry[1].get(b"frame", b""))
    except msgspec.DecodeError as error:
        raise CorruptFrameError(str(error)) from error
    if frame.version != VERSION:
        raise CorruptFrameError(f"its version is {frame.version}; this worker reads {VERSION}")
    return frame


def between(client: Client, table: str, first: int, last: int) -> Iterator[Frame]:
    """The frames with these numbers and those between them, as far as they are still there."""
    start = f"{first}-0"
    while entries := client.xrange(keys.frames(table), start, f"{last}-0", count=_PAGE):
        for entry in entries:
            try:
                yield decode(entry)
            except CorruptFrameError:  # reported when it was first read
                continue
        start = f"({entries[-1][0].decode()}"
