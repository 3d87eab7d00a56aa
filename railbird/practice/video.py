"""Films practice tables, as fast as they can be drawn."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from fractions import Fraction
from itertools import count
from pathlib import Path
from threading import Event
from typing import Any

import av
from PIL import Image

from glyphs.errors import RailbirdError
from railbird.practice.playback import Playback, tiled

_CONTAINERS = {".mkv": "matroska", ".mp4": "mp4", ".mov": "mov"}
_MILLISECONDS = Fraction(1, 1000)
_LONGEST_STILL_MS = 1000
_MARGIN = 8
_DESKTOP = (96, 104, 116)


def frames(
    tables: Sequence[Playback], fps: float = 10, speed: float = 1
) -> Iterator[tuple[int, Image.Image]]:
    """The tables on a desktop, with the time, whenever they change. It is one image, reused."""
    width, height = (side + side % 2 + 2 * _MARGIN for side in tables[0].picture.size)
    corners = tiled(len(tables), (width, height))
    size = max(x for x, _ in corners) + width, corners[-1][1] + height
    desktop, last_ms = Image.new("RGB", size, _DESKTOP), -_LONGEST_STILL_MS
    for table, (x, y) in zip(tables, corners, strict=True):
        desktop.paste(table.picture, (x + _MARGIN, y + _MARGIN))
    for tick in count():
        time_ms, changed = round(1000 * tick / fps), False
        for table, (x, y) in zip(tables, corners, strict=True):
            for area in table.advance(round(time_ms * speed)):
                corner = x + _MARGIN + area[0], y + _MARGIN + area[1]
                desktop.paste(table.picture.crop(area), corner)
                changed = True
        ended = all(table.has_ended for table in tables)
        if changed or ended or time_ms - last_ms >= _LONGEST_STILL_MS:
            yield (last_ms := time_ms), desktop
        if ended:
            return


def film(
    path: Path, pictures: Iterator[tuple[int, Image.Image]], crf: int | None, stop: Event
) -> float:
    """Lossless, unless there is a `crf`. Returns the length in seconds."""
    if not (form := _CONTAINERS.get(path.suffix.lower())):
        raise RailbirdError(f"a video's name must end in {', '.join(_CONTAINERS)}, unlike {path}")
    try:
        with path.open("xb") as file, av.open(file, "w", format=form) as container:
            container.metadata["creation_time"] = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%S.%fZ}"
            stream = None
            for time_ms, picture in pictures:
                stream = stream or _add_stream(container, picture.size, crf)
                frame = av.VideoFrame.from_image(picture)  # type: ignore[no-untyped-call]
                frame.pts, frame.time_base = time_ms, _MILLISECONDS
                container.mux(stream.encode(frame))
                if stop.is_set():
                    break
            assert stream is not None
            container.mux(stream.encode(None))
    except FileExistsError as error:
        raise RailbirdError(f"{path} exists already; name a new file") from error
    except (OSError, av.FFmpegError) as error:
        raise RailbirdError(f"cannot write {path}: {error.strerror}") from error
    return time_ms / 1000


def _add_stream(container: Any, size: tuple[int, int], crf: int | None) -> Any:
    if crf is None:
        stream = container.add_stream("libx264rgb", options={"qp": "0", "preset": "superfast"})
    else:
        stream = container.add_stream("libx264", options={"crf": str(crf), "preset": "veryfast"})
    stream.pix_fmt = "rgb24" if crf is None else "yuv420p"
    stream.width, stream.height = size
    stream.codec_context.time_base = _MILLISECONDS
    return stream
