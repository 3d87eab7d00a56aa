"""Bytes to text, a block at a time, in whichever encoding a history was saved."""

import codecs
import io
import re
from encodings import utf_8_sig
from typing import Any

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_UTF8 = re.compile("[\udc80-\udcff]+")
_CP1252 = {0xDC00 + n: bytes([n]).decode("cp1252", "ignore") or chr(n) for n in range(128, 256)}
_SAMPLE = 200


def decoder_for(head: bytes) -> io.IncrementalNewlineDecoder:
    """UTF-8 and cp1252 need not be told apart: a byte that is not UTF-8 is read as cp1252."""
    encoding = next((name for mark, name in _MARKS if head.startswith(mark)), None)
    even, odd = (head[start:_SAMPLE:2].count(0) for start in (0, 1))
    if encoding is None and abs(even - odd) > len(head[:_SAMPLE]) / 4:
        encoding = "utf-16-le" if odd > even else "utf-16-be"
    decoder = codecs.getincrementaldecoder(encoding)("replace") if encoding else _Utf8OrCp1252()
    return io.IncrementalNewlineDecoder(decoder, translate=True)


class _Utf8OrCp1252(utf_8_sig.IncrementalDecoder):
    def __init__(self) -> None:
        super().__init__("surrogateescape")

    def decode(self, input: Any, final: bool = False) -> str:
        text = super().decode(input, final)
        return text if text.isascii() else _NOT_UTF8.sub(lambda m: m[0].translate(_CP1252), text)
