"""Saves what an agent saw as a lossless video: the tables in their places, on black."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import UTC, datetime
from fractions import Fraction
from pathlib import Path
from typing import Any, Self

import av
import numpy as np

from glyphs.errors import RailbirdError
from glyphs.image.blanking import blank_out
from glyphs.image.geometry import Box, Pixels
from pipeline.capture.shot import Shot, packed

FORMAT = 1
_MILLISECONDS = Fraction(1, 1000)
_BACKLOG = 20  # frames waiting to be encoded before capture is made to wait
_LONGEST_STILL_MS = 2000


class Recorder:
    def __init__(self, path: Path, is_dated: bool = True) -> None:
        self._path, self._is_dated = path, is_dated
        try:
            self._file = path.open("xb")
        except FileExistsError as error:
            raise RailbirdError(f"{path} exists already; record to a new file") from error
        except OSError as error:
            raise RailbirdError(f"cannot record to {path}: {error.strerror}") from error
        # Matroska stays readable when it is cut off, and takes frames at any times.
        self._container = av.open(self._file, "w", format="matroska")
        self._stream: Any = None
        self._encoder = ThreadPoolExecutor(max_workers=1)
        self._pending: list[Future[None]] = []
        self._last: Shot | None = None
        self._start_ms = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._encoder.shutdown()
        with self._file, self._container:
            self._wait(leaving=0)
            if self._stream:
                self._container.mux(self._stream.encode(None))

    def add(self, shot: Shot, tables: Sequence[Box], covers: Sequence[Box] = ()) -> None:
        last = self._last
        canvas = np.zeros_like(last.bgrx if last else shot.bgrx)
        for box in tables:
            if (target := canvas[box.slices]).shape[:2] == (box.height, box.width):
                target[:] = shot.bgrx[box.slices]
        blank_out(canvas, covers)
        if last is None:
            self._begin(shot)
        elif shot.time_ms <= last.time_ms or (
            shot.time_ms - last.time_ms < _LONGEST_STILL_MS
            and np.array_equal(packed(canvas), packed(last.bgrx))
        ):
            return
        self._last = Shot(canvas, shot.time_ms)
        self._pending.append(self._encoder.submit(self._encode, canvas, shot.time_ms))
        self._wait(leaving=_BACKLOG)

    def _begin(self, shot: Shot) -> None:
        self._start_ms = shot.time_ms
        if self._is_dated:
            created = datetime.fromtimestamp(shot.time_ms / 1000, UTC)
            self._container.metadata["creation_time"] = created.strftime("%Y-%m-%dT%H:%M:%S.%fZ")
        self._container.metadata["railbird_format"] = str(FORMAT)
        options = {"qp": "0", "preset": "superfast", "x264-params": "keyint=1200:scenecut=0"}
        self._stream = self._container.add_stream("libx264rgb", options=options)
        self._stream.height, self._stream.width = shot.bgrx.shape[:2]
        self._stream.pix_fmt = "rgb24"
        self._stream.codec_context.time_base = _MILLISECONDS
        self._stream.codec_context.thread_count = 1

    def _encode(self, bgrx: Pixels, time_ms: int) -> None:
        frame = av.VideoFrame.from_ndarray(bgrx, format="bgra")
        frame.pts, frame.time_base = time_ms - self._start_ms, _MILLISECONDS
        self._container.mux(self._stream.encode(frame))

    def _wait(self, leaving: int) -> None:
        try:
            while len(self._pending) > leaving:
                self._pending.pop(0).result()
        except OSError as error:
            raise RailbirdError(f"cannot record to {self._path}: {error.strerror}") from error
