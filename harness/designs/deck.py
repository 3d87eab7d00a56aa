"""A design's cards."""

from math import cos, pi, sin

from PIL import Image, ImageDraw

from harness.designs.pen import FINE, font
from harness.designs.style import mixed
from railbird.practice.scene import BACK

_WHITE, _RED, _BLACK = (252, 251, 246), (205, 28, 36), (26, 26, 30)
_HEART = [
    (sin(t) ** 3, (5 * cos(2 * t) + 2 * cos(3 * t) + cos(4 * t) - 13 * cos(t) - 2.5) / 14.5)
    for t in (step * pi / 24 for step in range(48))
]


def card(d, name, scale, tilt=0, faded=False):
    w = round(d.card_width * scale) * FINE
    h = round(1.4 * w / FINE) * FINE
    sprite = Image.new("RGBA", (w, h))
    (_back if name == BACK else _face)(ImageDraw.Draw(sprite), d, name, w, h)
    if tilt:
        sprite = sprite.rotate(tilt, Image.Resampling.BILINEAR, expand=True)
    sprite = sprite.reduce(FINE)
    if faded:
        sprite.putalpha(sprite.getchannel("A").point(lambda alpha: alpha * 0.4))
    return sprite


def _face(draw, d, name, w, h):
    rank, suit = d.ten if name[0] == "T" else name[0], name[1]
    four = {"d": (24, 88, 205), "c": (18, 132, 52)} if d.four_colours else {}
    own = ({"h": _RED, "d": _RED} | four).get(suit, _BLACK)
    ground, ink = {
        "white": (_WHITE, own),
        "coloured": (mixed(own, _WHITE, 0.12), _WHITE),
        "dark": ((40, 42, 50), _WHITE if own == _BLACK else mixed(own, _WHITE, 0.35)),
    }[d.faces]
    draw.rounded_rectangle((0, 0, w - 1, h - 1), w // 10, ground, (150, 150, 150), FINE)
    # In widths: the rank's place and size, then those of each pip.
    (x, y, size), *pips = {
        "small": [(0.22, 0.22, 0.38), (0.22, 0.52, 0.12), (0.6, 0.96, 0.27)],
        "big": [(0.33, 0.31, 0.56), (0.23, 0.81, 0.16), (0.69, 1.08, 0.22)],
        "centred": [(0.46, 0.31, 0.62), (0.46, 0.94, 0.24)],
    }[d.index]
    face = font(d.bold, round(size * w * (0.88 if rank == "10" else 1)))
    draw.text((x * w, (y + 0.33 * size) * w), rank, ink, face, "ms")
    if d.index == "small" and rank in "JQK":
        pips.pop()
        draw.rectangle((0.44 * w, 0.4 * w, 0.9 * w, 1.3 * w), (235, 200, 110), ink, FINE)
        draw.ellipse((0.55 * w, 0.55 * w, 0.79 * w, 0.85 * w), (245, 220, 190), _BLACK, FINE)
        draw.polygon([(0.47 * w, 1.28 * w), (0.67 * w, 0.85 * w), (0.87 * w, 1.28 * w)], own)
    for pip in pips:
        _pip(draw, suit, *(part * w for part in pip), ink)


def _pip(draw, suit, x, y, r, ink):
    shapes = {
        "h": [_HEART],
        "d": [[(0, -1.1), (0.8, 0), (0, 1.1), (-0.8, 0)]],
        "s": [[(0.92 * a, -0.82 * b - 0.25) for a, b in _HEART]],
        "c": [
            [(a + 0.44 * cos(t * pi / 12), b + 0.44 * sin(t * pi / 12)) for t in range(24)]
            for a, b in ((0, -0.58), (-0.52, 0.2), (0.52, 0.2))
        ],
    }[suit]
    stem = [[(0, -0.5), (0.13, 0.6), (0.38, 1.05), (-0.38, 1.05), (-0.13, 0.6)]]
    for shape in shapes + stem * (suit in "sc"):
        draw.polygon([(x + a * r, y + b * r) for a, b in shape], ink)


def _back(draw, d, _, w, h):
    pale, step = mixed(d.back_colour, _WHITE, 0.45), w // 7
    draw.rounded_rectangle((0, 0, w - 1, h - 1), w // 10, d.back_colour, _WHITE, w // 20)
    if d.back == "ring":
        draw.ellipse((0.25 * w, 0.45 * w, 0.75 * w, 0.95 * w), None, pale, w // 14)
    for y in range(step, h - step, step) if d.back in ("lattice", "stripes") else ():
        draw.line((step, y, w - step, y), pale, FINE)
    for x in range(step, w - step + 1, step) if d.back == "lattice" else ():
        draw.line((x, step, x, h - step), pale, FINE)
