"""What never changes: the room and the table."""

from PIL import Image, ImageDraw

from harness.designs.pen import Pen
from harness.designs.style import ink_on, mixed

_BLACK, _WHITE = (0, 0, 0), (255, 255, 255)


def room(d, at):
    size = tuple(2 * round(side * at.scale / 2) for side in at.size)
    picture, step = Image.new("RGB", size, d.wall), round(46 * at.scale)
    draw, seam = ImageDraw.Draw(picture), mixed(d.wall, _BLACK, 0.25)
    for y in range(0, size[1], step) if d.room in ("planks", "tiles") else ():
        draw.line((0, y, size[0], y), seam, 2)
    for x in range(0, size[0], step) if d.room == "tiles" else ():
        draw.line((x, 0, x, size[1]), seam, 2)
    _table(picture, d, [side * at.scale for side in at.ring], at.scale)
    if d.room != "plain":
        picture.paste(_BLACK, mask=Image.radial_gradient("L").point(lambda v: v // 3).resize(size))
    pen, (x, y), card = Pen(picture, at.scale, d.font), at.board, d.card_width
    away = (0.7 * card + 22) * (1 if d.pot_above else -1)
    pen.text(x, y + away, d.brand, 22, mixed(d.felt, _WHITE, 0.1), d.bold)
    for slot in range(-2, 3) if d.board_slots and not d.board_centred else ():
        pen.box(x + slot * (card + 4), y, card, 1.4 * card, (0, 0, 0, 45), 5)
    pen.box(at.size[0] / 2, 12, at.size[0] + 2, 26, d.plate)
    for seat in at.seats.keys() - d.seats:
        pen.box(*at.seats[seat], 84, 36, (0, 0, 0, 150), d.corner, (130, 130, 130))
        pen.text(*at.seats[seat], ("Sit here", "Empty", "Open seat")[d.seed % 3], 13, (170,) * 3)
    pen.text(at.size[0] - 10, 12, "Lobby   Options", 12, ink_on(d.plate), align=-1)
    return picture


def _table(picture, d, ring, scale):
    for inset, fill in (-12, d.rail), (8, mixed(d.felt, _BLACK, 0.4)), (12, d.felt):
        mask = Image.new("L", (2 * picture.width, 2 * picture.height))
        box = [2 * (v + sign * inset * scale) for v, sign in zip(ring, (1, 1, -1, -1), strict=True)]
        if d.table == "oval":
            ImageDraw.Draw(mask).ellipse(box, 255)
        else:
            radius = min(box[2] - box[0], box[3] - box[1]) * (0.49 if d.table == "stadium" else 0.2)
            ImageDraw.Draw(mask).rounded_rectangle([round(v) for v in box], round(radius), 255)
        picture.paste(fill, mask=mask.reduce(2))
