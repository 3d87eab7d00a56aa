"""Turns what is learned into bytes and back: MessagePack with 8-bit pictures, under zstd."""

from typing import Any, TypeVar

import msgspec
import numpy as np
import zstandard

from glyphs.errors import RailbirdError

FORMAT = 1
"""The first byte. It changes whenever a packed type or the blur of pictures does."""

_MOST_BYTES = 200_000_000

T = TypeVar("T")


class UnpackingError(RailbirdError):
    """Its message completes a sentence that begins with the data's name."""


def pack(value: object) -> bytes:
    data = msgspec.msgpack.encode(value, enc_hook=_from_picture)
    return bytes([FORMAT]) + zstandard.ZstdCompressor(1, write_checksum=True).compress(data)


def unpack(data: bytes, kind: type[T]) -> T:
    if data and data[0] > FORMAT:
        raise UnpackingError(f"is in format {data[0]}: upgrade Railbird")
    try:
        if not 0 <= zstandard.frame_content_size(data[1:]) <= _MOST_BYTES:
            raise UnpackingError("is damaged")
        plain = zstandard.decompress(data[1:])
        return msgspec.msgpack.decode(plain, type=kind, dec_hook=_to_picture)
    except (zstandard.ZstdError, msgspec.DecodeError) as error:
        raise UnpackingError("is damaged") from error


def _from_picture(picture: np.ndarray) -> object:
    return picture.shape, np.rint(picture * 255).astype(np.uint8).tobytes()


def _to_picture(_: type, packed: Any) -> np.ndarray:
    shape, pixels = packed
    return np.frombuffer(pixels, np.uint8).reshape(shape) / np.float32(255)
