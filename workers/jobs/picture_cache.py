"""The pictures that this process last saw, which save rebuilding them from their keyframes."""

import time

from pipeline.corrections.evidence import pictures
from pipeline.reading.frame_reader import Canvas, OcrState
from pipeline.streams import frames
from pipeline.streams.connection import Client

_KEPT_BYTES = 256_000_000  # about 170 PokerTH tables
_KEPT_SECONDS = 30  # by then another worker has passed a keyframe, or the table has closed


class PictureCache:
    def __init__(self) -> None:
        self._kept: dict[str, tuple[Canvas, float]] = {}
        self._size = 0

    def take(self, client: Client, table: str, state: OcrState) -> Canvas | None:
        """The picture as of the last frame read, by whichever worker read it."""
        canvas = self._pop(table)
        if not state.key_seq:
            return None
        if canvas and not (canvas.key_seq == state.key_seq and canvas.seq <= state.seq):
            canvas = None
        first = canvas.seq + 1 if canvas else state.key_seq
        for _, rebuilt in pictures(frames.between(client, table, first, state.seq), canvas):
            canvas = rebuilt
        return canvas if canvas and canvas.seq == state.seq else None

    def keep(self, table: str, canvas: Canvas) -> None:
        now = time.monotonic()
        self._kept[table] = canvas, now
        self._size += canvas.picture.nbytes
        while len(self._kept) > 1:
            oldest, (_, since) = next(iter(self._kept.items()))
            if self._size <= _KEPT_BYTES and now - since < _KEPT_SECONDS:
                return
            self._pop(oldest)

    def _pop(self, table: str) -> Canvas | None:
        canvas, _ = self._kept.pop(table, (None, 0))
        self._size -= canvas.picture.nbytes if canvas else 0
        return canvas
