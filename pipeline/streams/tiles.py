"""Pictures as changed tiles: each XORed with its predecessor, then compressed with zstd.

A keyframe is the same, taken against a black picture. The payload is one bit for each tile, row
by row, and then the red, green and blue planes of the tiles whose bit is set.
"""

import numpy as np
import zstandard
from numpy.typing import NDArray

from glyphs.geometry import Box, Pixels

TILE = 32
MAX_SIDE = 8192


class CorruptFrameError(ValueError):
    """A frame does not fit the picture that it claims to change."""


class TileEncoder:
    """Remembers a table's last picture. Pixels come as screens give them: blue, green, red, pad."""

    def __init__(self, width: int, height: int) -> None:
        self._grid = rows, columns = _grid(width, height)
        self._sent = np.zeros((rows * TILE, columns * TILE), np.uint32)
        self._difference = np.zeros_like(self._sent)
        self._compressor = zstandard.ZstdCompressor(level=1, write_checksum=True)

    def encode(self, bgrx: Pixels) -> bytes:
        rows, columns = self._grid
        packed = bgrx.view(np.uint32)[..., 0]
        used = slice(packed.shape[0]), slice(packed.shape[1])
        np.bitwise_xor(packed, self._sent[used], out=self._difference[used])
        by_column = np.bitwise_or.reduce(self._difference.reshape(rows, TILE, -1), axis=1)
        changed = (by_column & 0xFFFFFF).reshape(rows, columns, TILE).any(axis=2)
        if not changed.any():
            return b""
        self._sent[used] = packed
        tiles = self._difference.reshape(rows, TILE, columns, TILE).swapaxes(1, 2)[changed]
        planes = tiles.view(np.uint8).reshape(-1, 4)[:, 2::-1].T
        return self._compressor.compress(np.packbits(changed).tobytes() + planes.tobytes())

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
            raise CorruptFrameError(str(error)) from error
        bits = np.unpackbits(data[:header], count=rows * columns)
        changed = bits.astype(bool).reshape(rows, columns)
        if len(data) != header + int(changed.sum()) * TILE * TILE * 3:
            raise CorruptFrameError("the frame holds other tiles than it lists")
        tiles = np.stack(list(data[header:].reshape(3, -1, TILE, TILE)), axis=-1)
        self._padded.reshape(rows, TILE, columns, TILE, 3).swapaxes(1, 2)[changed] ^= tiles
        return changed


def tiles_under(box: Box) -> tuple[slice, slice]:
    rows, columns = _grid(box.right, box.bottom)
    return slice(max(0, box.y) // TILE, rows), slice(max(0, box.x) // TILE, columns)


def _grid(width: int, height: int) -> tuple[int, int]:
    return -(-height // TILE), -(-width // TILE)
