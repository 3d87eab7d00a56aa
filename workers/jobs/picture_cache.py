"""The pictures that this process last saw, which save rebuilding them from their keyframes."""

from cachetools import TTLCache

from pipeline.reading.canvas import Canvas, pictures
from pipeline.reading.frame_reader import OcrState
from pipeline.streams import frames
from pipeline.streams.connection import Client

_KEPT_BYTES = 256_000_000  # about 170 PokerTH tables
_KEPT_SECONDS = 30  # by then another worker has passed a keyframe, or the table has closed


class PictureCache:
    def __init__(self) -> None:
        self._kept: TTLCache[str, Canvas] = TTLCache(
            _KEPT_BYTES, _KEPT_SECONDS, getsizeof=lambda canvas: canvas.picture.nbytes
        )

    def take(self, client: Client, table: str, state: OcrState) -> Canvas | None:
        """The picture as of the last frame read, by whichever worker read it."""
        canvas = self._kept.pop(table, None)
        if not state.key_seq:
            return None
        if canvas and not (canvas.key_seq == state.key_seq and canvas.seq <= state.seq):
            canvas = None
        first = canvas.seq + 1 if canvas else state.key_seq
        for _, rebuilt in pictures(frames.between(client, table, first, state.seq), canvas):
            canvas = rebuilt
        return canvas if canvas and canvas.seq == state.seq else None

    def keep(self, table: str, canvas: Canvas) -> None:
        self._kept[table] = canvas
