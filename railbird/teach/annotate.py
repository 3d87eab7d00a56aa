"""A table's picture with each field's box, its reading and how it fared."""

from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont

from glyphs.image.geometry import Box
from glyphs.values.field import Role, format_value, parse_field
from railbird.teach.check import FieldResult, ReadFrame

_ZOOM = 2
_LEGEND = 36
_GOOD, _SILENT, _BAD = "#4ade80", "#cbd5e1", "#ff7b72"


def annotate(frame: ReadFrame, results: Sequence[FieldResult]) -> Image.Image:
    table = Image.fromarray(frame.picture)
    table = table.resize((table.width * _ZOOM, table.height * _ZOOM), Image.Resampling.LANCZOS)
    image = Image.new("RGB", (table.width, table.height + _LEGEND))
    image.paste(table.point(lambda level: 0.7 * level))
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(14)

    def tag(at: tuple[int, int], text: str, colour: str) -> None:
        pen.rectangle(pen.textbbox(at, f" {text} ", font, "lm"), "black")
        pen.text(at, f" {text} ", colour, font, "lm")

    drawn = []
    for result in reversed(results):
        box = Box(*(_ZOOM * side for side in frame.boxes[parse_field(result.field)]))
        colour = _BAD if result.fails else _GOOD if result.shown else _SILENT
        pen.rectangle(box.corners, outline=colour, width=1 + 2 * result.fails)
        drawn.append((result, box, colour))
    for result, box, colour in drawn:
        _, role, index = field = parse_field(result.field)
        value = format_value(frame.values.get(field))
        text = "?" if value is None else value.encode("ascii", "replace").decode()
        if result.fails:
            text = f"{result.field} {result.unreadable:.0%}: {text or '-'}"
        if text and role in (Role.CARD, Role.BOARD, Role.MARKER):
            tag((box.x, box.bottom if (role, index) == (Role.CARD, 2) else box.y), text, colour)
        elif text:
            tag((box.right, box.y + box.height // 2), text, colour)
    x = 8
    legend = "reads well", "never showed anything", "fails, with the share of the time unreadable"
    for text, colour in zip(legend, (_GOOD, _SILENT, _BAD), strict=True):
        tag((x, table.height + _LEGEND // 2), text, colour)
        x += round(pen.textlength(text, font)) + 40
    return image
