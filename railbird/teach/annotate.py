"""A table's picture with each field's box, and beside it what was read and how it fared."""

from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont

from glyphs.image.geometry import Box
from glyphs.values.field import format_value, parse_field
from railbird.teach.check import FieldResult, ReadFrame
from railbird.teach.fields import title_of

_ZOOM = 2
_LEGEND, _ROW, _COLUMN, _MARGIN = 36, 20, 400, 12
_LONGEST = 52  # characters
_GOOD, _SILENT, _BAD = "#4ade80", "#cbd5e1", "#ff7b72"


def annotate(frame: ReadFrame, results: Sequence[FieldResult]) -> Image.Image:
    """Nothing is written on the table, where it would hide what is to be checked."""
    table = Image.fromarray(frame.picture)
    table = table.resize((table.width * _ZOOM, table.height * _ZOOM), Image.Resampling.LANCZOS)
    rows = max(1, table.height // _ROW - 1)
    columns = -(-len(results) // rows)
    image = Image.new("RGB", (table.width + columns * _COLUMN, table.height + _LEGEND))
    image.paste(table)
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(14)
    for result in reversed(results):
        box = Box(*(_ZOOM * side for side in frame.boxes[parse_field(result.field)]))
        width = 1 + 2 * result.fails
        pen.rectangle(box.grown(width).corners, outline=_colour(result), width=width)
    for place, result in enumerate(sorted(results, key=lambda one: parse_field(one.field))):
        field = parse_field(result.field)
        value = format_value(frame.values.get(field))
        title = title_of(field) + f" ({result.unreadable:.0%})" * result.fails
        text = f"{title} = {'?' if value is None else value or '-'}"[:_LONGEST]
        at = table.width + _MARGIN + place // rows * _COLUMN, _MARGIN + place % rows * _ROW
        pen.text(at, text.encode("ascii", "replace").decode(), _colour(result), font)
    x = _MARGIN
    legend = "reads well", "never showed anything", "fails, with the share of the time unreadable"
    for text, colour in zip(legend, (_GOOD, _SILENT, _BAD), strict=True):
        pen.text((x, table.height + _LEGEND // 2), text, colour, font, "lm")
        x += round(pen.textlength(text, font)) + 40
    return image


def _colour(result: FieldResult) -> str:
    return _BAD if result.fails else _GOOD if result.shown else _SILENT
