"""Bytes to text, however a file was saved: UTF-8, UTF-16 or UTF-32, with or without a mark."""

import codecs
import io
from json import detect_encoding

OR_CP1252 = "railbird.cp1252"
"""For `errors`: a byte that fits no character is read as Windows' older programs meant it."""

_CP1252 = [bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256)]


def decoder_for(head: bytes, errors: str = "strict") -> io.IncrementalNewlineDecoder:
    """For a file that begins so, a block at a time. Every kind of line end becomes `\\n`."""
    decoder = codecs.getincrementaldecoder(detect_encoding(head))(errors)
    return io.IncrementalNewlineDecoder(decoder, translate=True)


def decode(data: bytes, errors: str = "strict") -> str:
    return decoder_for(data, errors).decode(data, final=True)


def _as_cp1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return "".join([_CP1252[byte] for byte in error.object[error.start : error.end]]), error.end


codecs.register_error(OR_CP1252, _as_cp1252)
