"""Draws fields as an unknown client might, in fonts of which the reader has no sheet."""

from io import BytesIO
from pathlib import Path

import font_source_sans_pro
import font_source_serif_pro
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from glyphs.image.geometry import Box
from glyphs.ocr.field_reader import FieldReader
from glyphs.profile.fields import USUAL_KINDS, FieldSpec
from glyphs.values.field import parse_field

SANS = Path(font_source_sans_pro.__file__).parent / "files/SourceSansPro-Semibold.ttf"
SERIF = Path(font_source_serif_pro.__file__).parent / "files/SourceSerifPro-Semibold.ttf"
FELT, WHITE = (20, 100, 45), (255, 255, 255)
TWO_COLOURS = {"s": (20, 20, 20), "c": (20, 20, 20), "h": (200, 10, 20), "d": (200, 10, 20)}
FOUR_COLOURS = TWO_COLOURS | {"c": (20, 140, 40), "d": (10, 80, 220)}


def system_font(name, size):
    try:
        return ImageFont.truetype(name, size)
    except OSError:
        pytest.skip(f"the font {name} is not installed")


def write(image, text, at, ink=WHITE, size=15, font=SANS, anchor="lm", smooth=True):
    pen = ImageDraw.Draw(image)
    pen.fontmode = "L" if smooth else "1"
    pen.text(at, text, ink, ImageFont.truetype(font, size), anchor)
    return image


def line(text, paper=FELT, x=12, **style):
    return write(Image.new("RGB", (170, 22), paper), text, (x, 11), **style)


def chip(image, x, y=11, colour=(210, 40, 40)):
    """With a figure on it, which is no part of any amount."""
    pen = ImageDraw.Draw(image)
    pen.ellipse((x - 13, y - 13, x + 13, y + 13), colour, WHITE, 2)
    pen.ellipse((x - 10, y - 10, x + 10, y + 10), WHITE)
    return write(image, "25", (x, y), (0, 0, 0), 13, anchor="mm")


def card(name, colours=TWO_COLOURS, font=SANS, beside=False, top=8):
    image = Image.new("RGB", (44, 60), FELT)
    pen, ink = ImageDraw.Draw(image), colours[name[1]]
    pen.rounded_rectangle((2, top, 60, 80), 4, (250, 250, 246))
    write(image, name[0].replace("T", "10"), (14, top + 12), ink, 20, font, "mm")
    pip = "♠♣♥♦"["schd".index(name[1])]
    at = (34, top + 12) if beside else (14, top + 31)
    pen.text(at, pip, ink, system_font("DejaVuSans.ttf", 19), "mm")
    return image


def compressed(image, quality=70):
    image.save(data := BytesIO(), "JPEG", quality=quality)
    return Image.open(data)


def reading(image, name, reader=None, **spec):
    """Of a field whose box is the whole image, unless it is given another."""
    field = parse_field(name)
    spec = {"box": Box(0, 0, *image.size), "kind": USUAL_KINDS[field.role]} | spec
    return (reader or FieldReader()).read(np.asarray(image), field, FieldSpec(**spec))


def read(image, name, reader=None, **spec):
    return reading(image, name, reader, **spec).value
