"""Bytes to text, a block at a time, in whichever encoding a history was saved."""

import codecs
import io

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_FALLBACK = "railbird-cp1252"
_SAMPLE = 200


def decoder_for(head: bytes) -> io.IncrementalNewlineDecoder:
    """UTF-8 and cp1252 need not be told apart: a byte that is not UTF-8 is read as cp1252."""
    encoding = next((name for mark, name in _MARKS if head.startswith(mark)), None)
    even, odd = (head[start:_SAMPLE:2].count(0) for start in (0, 1))
    if encoding is None and abs(even - odd) > len(head[:_SAMPLE]) / 4:
        encoding = "utf-16-le" if odd > even else "utf-16-be"
    errors = "replace" if encoding else _FALLBACK
    decoder = codecs.getincrementaldecoder(encoding or "utf-8-sig")(errors)
    return io.IncrementalNewlineDecoder(decoder, translate=True)


def _as_cp1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    byte = error.object[error.start : error.start + 1]
    return byte.decode("cp1252", "ignore") or byte.decode("latin-1"), error.start + 1


codecs.register_error(_FALLBACK, _as_cp1252)
