"""Draws a line of text in one font, borrowing from the system's fonts what that one lacks."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from io import BytesIO
from itertools import groupby
from math import ceil
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont
from PIL.ImageFont import FreeTypeFont

from glyphs.errors import RailbirdError

CUT_SHORT = "…"

_LARGEST_FILE = 100 * 2**20
_NEEDED = "0123456789AKQJ"
_NO_CHARACTER = "\uffff"
_SYSTEM_FONTS = (
    "DejaVuSans.ttf", "NotoSansCJK-Regular.ttc", "DroidSansFallbackFull.ttf",
    "NotoSansThai-Regular.ttf", "NotoSansDevanagari-Regular.ttf",
    "segoeui.ttf", "msyh.ttc", "malgun.ttf", "Nirmala.ttf", "Arial Unicode.ttf",
)  # fmt: skip


class Lettering:
    def __init__(self, file: Path) -> None:
        try:
            with file.open("rb") as opened:
                self._data = opened.read(_LARGEST_FILE + 1)
        except OSError as error:
            raise RailbirdError(f"cannot read the font {file}: {error.strerror}") from error
        if len(self._data) > _LARGEST_FILE:
            raise RailbirdError(f"the font {file} is larger than {_LARGEST_FILE >> 20} MB")
        self._font = cache(self._load)
        try:
            lacking = [sign for sign in _NEEDED if not _has(self._font(20), sign)]
        except OSError as error:
            raise RailbirdError(f"{file} is no scalable TrueType or OpenType font") from error
        if lacking:
            raise RailbirdError(f"the font {file} has no {lacking[0]!r}, which a table needs")

    def width(self, text: str, size: float) -> float:
        return sum(font.getlength(run) for font, run in self._runs(text, size))

    def cut(self, text: str, size: float, room: float) -> str:
        text = text[: ceil(room)]
        if self.width(text, size) <= room:
            return text
        while text and self.width(text + CUT_SHORT, size) > room:
            text = text[:-1]
        return text + CUT_SHORT

    def draw(self, text: str, size: float) -> tuple[Image.Image, int]:
        """The ink's coverage, and how far right of and below its corner the baseline starts."""
        margin = ceil(1.3 * size)
        mask = Image.new("L", (ceil(self.width(text, size)) + 2 * margin, 2 * margin))
        pen, draw = float(margin), ImageDraw.Draw(mask)
        for font, run in self._runs(text, size):
            draw.text((round(pen), margin), run, 255, font, anchor="ls")
            pen += font.getlength(run)
        return mask, margin

    def _load(self, size: float) -> FreeTypeFont:
        # Pillow's other engine is not installed everywhere, and spaces letters differently.
        return FreeTypeFont(BytesIO(self._data), size, layout_engine=ImageFont.Layout.BASIC)

    def _runs(self, text: str, size: float) -> Iterator[tuple[FreeTypeFont, str]]:
        own = self._font(size)

        def font_for(sign: str) -> FreeTypeFont:
            if sign == " " or _has(own, sign):
                return own
            return next((font for font in _system_fonts(size) if _has(font, sign)), own)

        return ((font, "".join(run)) for font, run in groupby(text, font_for))


@lru_cache(2**12)
def _has(font: FreeTypeFont, sign: str) -> bool:
    drawn, missing = font.getmask(sign), font.getmask(_NO_CHARACTER)
    return drawn.size != missing.size or bytes(drawn) != bytes(missing)


@cache
def _system_fonts(size: float) -> list[FreeTypeFont]:
    fonts = []
    for name in _SYSTEM_FONTS:
        with suppress(OSError):
            fonts.append(ImageFont.truetype(name, size))
    return fonts
