"""Pictures as changed tiles: each less its predecessor, byte by byte, then compressed with zstd.

A keyframe is the same, taken against a black picture. The payload is one bit for each tile, row
by row, and then the red, green and blue planes of the tiles whose bit is set.
"""

import numpy as np
import zstandard
from numpy.typing import NDArray

from glyphs.image.geometry import Box, Pixels

TILE = 32
MAX_SIDE = 8192


class CorruptFrameError(ValueError):
    """A frame does not fit the picture that it claims to change."""


class TileEncoder:
    """Remembers a table's last picture. Pixels come as screens give them: blue, green, red, pad."""

    def __init__(self, width: int, height: int) -> None:
        self._grid = rows, columns = _grid(width, height)
        self._sent = np.zeros((rows * TILE, columns * TILE), np.uint32)
        self._fresh = np.zeros_like(self._sent)
        # More effort makes a whole picture smaller, but not a difference.
        self._compressor = zstandard.ZstdCompressor(level=3, write_checksum=True)
        self._later_compressor = zstandard.ZstdCompressor(level=1, write_checksum=True)

    def encode(self, bgrx: Pixels) -> bytes:
        rows, columns = self._grid
        fresh, sent = self._fresh, self._sent
        self._fresh, self._sent = sent, fresh
        # Copying and then comparing is quicker than comparing a part of a larger picture.
        fresh[: bgrx.shape[0], : bgrx.shape[1]] = bgrx.view(np.uint32)[..., 0]
        # Eight flags to a word, which is that much less to add up.
        words = (fresh != sent).view(np.uint64).reshape(rows, TILE, -1)
        changed = np.bitwise_or.reduce(words, axis=1).reshape(rows, columns, -1).any(axis=2)
        tiles = _tiled(fresh)[changed].view(np.uint8) - _tiled(sent)[changed].view(np.uint8)
        # The padding is whatever the system left there, and no change of the picture.
        shows = (np.bitwise_or.reduce(tiles.view(np.uint32), axis=(1, 2)) & 0xFFFFFF) != 0
        if not shows.any():
            return b""
        changed[changed.nonzero()] = shows
        planes = tiles[shows].reshape(-1, 4)[:, 2::-1].T
        compressor, self._compressor = self._compressor, self._later_compressor
        return compressor.compress(np.packbits(changed).tobytes() + planes.tobytes())

    def encode_rgb(self, picture: Pixels) -> bytes:
        bgrx = np.zeros((*picture.shape[:2], 4), np.uint8)
        bgrx[..., 2::-1] = picture
        return self.encode(bgrx)


class TileDecoder:
    """Rebuilds a table's picture, in red, green and blue."""

    def __init__(self, width: int, height: int) -> None:
        if not (0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE):
            raise CorruptFrameError(f"a table of {width}x{height} pixels is out of range")
        self._grid = rows, columns = _grid(width, height)
        self._padded = np.zeros((rows * TILE, columns * TILE, 3), np.uint8)
        self.picture: Pixels = self._padded[:height, :width]

    def apply(self, payload: bytes) -> NDArray[np.bool_]:
        """Apply one frame's tiles, and return which of them changed."""
        rows, columns = self._grid
        if not payload:
            return np.zeros(self._grid, bool)
        header = -(-rows * columns // 8)
        try:
            if not header <= zstandard.frame_content_size(payload) <= header + self._padded.size:
                raise CorruptFrameError("the frame's size does not fit the table")
            data = np.frombuffer(zstandard.decompress(payload), np.uint8)
        except zstandard.ZstdError as error:
            raise CorruptFrameError(f"its tiles are damaged: {error}") from error
        bits = np.unpackbits(data[:header], count=rows * columns)
        changed = bits.astype(bool).reshape(rows, columns)
        if len(data) != header + int(changed.sum()) * TILE * TILE * 3:
            raise CorruptFrameError("the frame holds other tiles than it lists")
        tiles = np.stack(list(data[header:].reshape(3, -1, TILE, TILE)), axis=-1)
        _tiled(self._padded)[changed] += tiles
        return changed


def tiles_under(box: Box) -> tuple[slice, slice]:
    rows, columns = _grid(box.right, box.bottom)
    return slice(max(0, box.y) // TILE, rows), slice(max(0, box.x) // TILE, columns)


def _tiled(picture: np.ndarray) -> np.ndarray:
    """A view by row and column of tiles."""
    height, width, *channels = picture.shape
    return picture.reshape(height // TILE, TILE, width // TILE, TILE, *channels).swapaxes(1, 2)


def _grid(width: int, height: int) -> tuple[int, int]:
    return -(-height // TILE), -(-width // TILE)
