"""Decks of cards in random designs."""

from functools import cache
from math import cos, pi, sin

import cv2
import numpy as np
from PIL import Image, ImageChops, ImageDraw

from training import paint
from training.paint import BLACK, WHITE, colour

HEIGHT = 120
_SIGNS = dict(zip("cdhs", "♣♦♥♠", strict=True))
_SUIT_FONTS = """DejaVuSans.ttf DejaVuSansMono.ttf FreeSerif.ttf FreeSans.ttf FreeMono.ttf
    LiberationSans-Regular.ttf Symbola*.ttf D050000L.otf StandardSymbolsPS.otf Go-Regular.ttf"""
_OWN_CODES = {"D050000L": "¨©ª«", "StandardSymbolsPS": "§¨©ª"}
_PIPS = {
    "2": "14 54", "3": "14 34 54", "4": "12 16 52 56", "5": "12 16 34 52 56",
    "6": "12 16 32 36 52 56", "7": "12 16 24 32 36 52 56", "8": "12 16 24 32 36 44 52 56",
    "9": "12 16 22 26 34 42 46 52 56", "T": "12 16 22 26 24 44 42 46 52 56", "A": "34",
}  # fmt: skip


@cache
def _suit_fonts():
    files = (next(paint.FONT_FOLDER.rglob(name), None) for name in _SUIT_FONTS.split())
    return [file for file in files if file]


def suit_masks(rng):
    if rng.random() < 0.45:
        return _drawn_suits(rng)
    file = rng.choice(_suit_fonts())
    signs = _OWN_CODES.get(file.stem, _SIGNS.values())
    return {suit: paint.glyph_mask(file, sign) for suit, sign in zip(_SIGNS, signs, strict=True)}


def _drawn_suits(rng):
    lobe, stem, foot = rng.uniform(11, 15), rng.uniform(0, 3), rng.uniform(5, 14)
    point, pinch, spread = rng.uniform(1.3, 3), rng.uniform(1, 1.4), rng.uniform(1, 1.25)
    turns = [step * pi / 24 for step in range(48)]

    def power(value, exponent):
        return abs(value) ** exponent * (1 if value > 0 else -1)

    heart = [
        (16 * power(sin(t), point), 13 * cos(t) - 5 * cos(2 * t) - 2 * cos(3 * t) - cos(4 * t))
        for t in turns
    ]
    masks = {suit: Image.new("L", (64, 64)) for suit in _SIGNS}
    club, diamond, hearts, spade = map(ImageDraw.Draw, masks.values())
    hearts.polygon([(32 + 1.8 * x, 26 - 2 * y) for x, y in heart], 255)
    spade.polygon([(32 + 1.7 * x, 32 + 1.7 * y) for x, y in heart], 255)
    corners = [(power(cos(t), 2 * pinch), power(sin(t), 2 * pinch)) for t in turns]
    diamond.polygon([(32 + 25 * x, 32 + 31 * y) for x, y in corners], 255)
    for x, y in ((32, lobe + 3), (32 - lobe * spread, 37), (32 + lobe * spread, 37)):
        club.circle((x, y), lobe, 255)
    club.circle((32, 32), 7, 255)
    for draw in club, spade:
        draw.polygon([(32 - stem, 38), (32 + stem, 38), (32 + foot, 62), (32 - foot, 62)], 255)
    return {suit: mask.crop(mask.getbbox()) for suit, mask in masks.items()}


def _suit_colours(rng, are_four):
    def shade(*hue):
        return colour(rng, hue, (0.7, 1), (0.5, 0.95))

    black, red = colour(rng, saturation=(0, 0.3), value=(0, 0.28)), shade(-0.04, 0.03)
    if not are_four:
        return {"c": black, "d": red, "h": red, "s": black}
    green, blue, orange = shade(0.26, 0.43), shade(0.53, 0.68), shade(0.07, 0.13)
    schemes = (
        (green, blue, black),
        (green, orange, black),
        (blue, orange, black),
        (green, orange, blue),
    )
    club, diamond, spade = rng.choices(schemes, [15, 1, 1, 2])[0]
    return {"c": paint.mixed(club, BLACK, 0.2), "d": diamond, "h": red, "s": spade}


class Deck:
    def __init__(self, rng):
        self._rng, chance = rng, rng.random
        self.size = round(HEIGHT * rng.uniform(0.63, 0.82)), HEIGHT
        self._radius = rng.choice([2, 5, 8, 12, 18])
        self._paper = rng.choices(["white", "coloured", "dark"], [72, 21, 7])[0]
        self._colours = _suit_colours(rng, chance() < (0.7 if self._paper == "coloured" else 0.4))
        self._white, self._edge = paint.pale(rng), rng.choice([None, BLACK, WHITE, (150,) * 3])
        self.suits, self._font = suit_masks(rng), paint.any_font(rng, bold=0.65)
        self._ten = "T" if chance() < 0.12 else "10"
        self._layout = rng.choices(
            ["below", "none", "beside", "middle", "above"], [11, 3, 3, 3, 1]
        )[0]
        is_small = chance() < {"below": 0.6, "beside": 0.3}.get(self._layout, 0)
        self.rank_height = rng.uniform(12, 30) if is_small else rng.uniform(26, 48)
        index = (8 + self.rank_height * 0.9) / self.size[0]
        self.least_spread = min(index, 0.4) if self._layout == "below" else 0.85
        """In widths. A card that lies closer on another hides its suit."""
        self._narrow, self._stems = rng.uniform(0.55, 1.15), rng.choice([1, 1, 1, 3, 5, 7])
        self._margin = rng.uniform(3, 10), rng.uniform(4, 12)
        self._pip, self._gap = rng.uniform(0.55, 1.25), rng.uniform(2, 7)
        has_room = is_small and self._layout == "below"
        self._body = rng.choice(["pips", "suit"] if has_room else ["suit", "suit", "rank", ""])
        self._has_courts, self._is_mirrored = chance() < 0.55, is_small and chance() < 0.6
        self._big = rng.uniform(40, 70), rng.uniform(0.5, 0.68), rng.uniform(0.62, 0.74)
        self._is_apart, self._has_bar = chance() < 0.5, chance() < 0.25
        self._frame = rng.choice([None, None, BLACK, (60, 90, 190)])
        self._faint = rng.choice([0.6, 0.6, 0.3, 0])
        self.back = self._back()

    def face(self, card):
        """The picture, and the middle and height of its rank."""
        rank, suit = card
        paper, ink = self._paper_and_ink(suit)
        image = self._blank(paper)
        (left, top), height, width = self._margin, self.rank_height, self.size[0]
        text = paint.glyph_mask(self._font, self._ten if rank == "T" else rank)
        text = with_stems(text, self._stems)
        if rank == "J" and self._has_bar:  # as in type of fixed width, where it is much like a 3
            ImageDraw.Draw(text).rectangle(
                (text.width * 0.2, 0, text.width * 0.9, 5 + self._stems), 255
            )
        digit = paint.glyph_mask(self._font, "8")
        tall = height * text.height / digit.height
        wide = min(tall * text.width / text.height * self._narrow, height * 1.25, width * 0.6)
        pip = height * self._pip
        x, y = left + max(wide, height * 0.7) / 2, top + height / 2
        beside = x, y + (height + pip) / 2 + self._gap
        match self._layout:
            case "beside":
                pip = min(pip, width - left - wide - 8)
                beside = max(left + wide + 3 + pip / 2, (width - 5 - pip / 2) * self._is_apart), y
            case "middle":
                x, pip = width / 2, min(pip * 1.4, 50)
                beside = x, y + (height + pip) / 2 + 2 * self._gap
            case "above":
                pip = min(pip, 28)
                beside, x, y = (left + pip / 2, top + pip / 2), width / 2, HEIGHT * 0.55
        if self._layout in ("below", "none", "beside"):
            self._draw_body(image, card, text, paper, ink)
        index = Image.new("L", self.size)
        stamp(index, 255, text, x, y + (tall - height) / 2, tall, wide)
        if self._layout != "none":
            shape = self.suits[suit]
            wide = pip * min(shape.width / shape.height, 1.1) * min(1, self._narrow + 0.15)
            stamp(index, 255, shape, *beside, pip, wide)
        if self._is_mirrored:
            index = ImageChops.lighter(index, index.rotate(180))
        image.paste(ink, mask=index)
        return self._rounded(image), (x, y, height)

    def _draw_body(self, image, card, text, paper, ink):
        (rank, suit), rng, width = card, self._rng, self.size[0]
        size, across, down = self._big
        body = "suit" if self._layout == "none" else self._body
        left = min(self._margin[0] + self.rank_height * 0.8, width * 0.4)
        if self._frame and self._layout == "below" and (body == "pips" or rank in "JQK"):
            frame = left, 12, width - (left if self._is_mirrored else 5), HEIGHT - 12
            ImageDraw.Draw(image).rectangle(frame, None, self._frame)
        if rank in "JQK" and self._layout != "none" and (self._has_courts or body == "pips"):
            top = 14 if self._layout == "below" else round(self.rank_height + 14)
            inks = [ink, ink, BLACK, (200, 30, 30), (230, 190, 40), (40, 60, 160), paper]
            room = width - left - rng.choice([2, left * 0.7]), HEIGHT - top - 8
            draw = rng.choice([paint.figure, paint.court, paint.court])
            court = draw(rng, room, inks[: rng.choice([2, 3, 7, 7])])
            image.paste(court, (round(left), top), court)
            if self._frame:
                stamp(image, ink, self.suits[suit], left + 11, top + 12, 19)
        elif body == "pips":
            step = (width / 2 - left - 4) / 2 if self._is_mirrored else (width - left) / 9
            middle = width / 2 if self._is_mirrored else (width + left) / 2
            for row, column in _PIPS[rank].split():
                x, y = middle + (int(column) - 4) * step, 60 + (int(row) - 3) * 19
                stamp(image, ink, self.suits[suit], x, y, 36 if rank == "A" else 17)
        elif body:
            top = self._margin[1] + self.rank_height
            size = (
                min(size, HEIGHT - top - 6) if self._layout != "below" else min(size, width - left)
            )
            x, y = min(width * across + 6, width - size / 2 - 2), HEIGHT * down
            y = max(y, top + size / 2 + 2) if self._layout != "below" else y
            faint = paint.mixed(ink, paper, self._faint) if body == "rank" else ink
            stamp(image, faint, self.suits[suit], x - 12 * (body == "rank"), y, size)
            if body == "rank":
                wide = min(size * text.width / text.height, size * 0.9)
                stamp(image, paper, text, x, y, size + 5, wide + 5)
                stamp(image, ink, text, x, y, size, wide)

    def _paper_and_ink(self, suit):
        own = self._colours[suit]
        if self._paper == "coloured":
            return paint.mixed(own, (90, 90, 90), 0.25), self._white
        if self._paper == "dark":
            return (25, 25, 30), self._white if max(own) < 75 else paint.mixed(own, WHITE, 0.25)
        return self._white, own

    def _blank(self, paper):
        shade = Image.linear_gradient("L").resize(self.size).point(lambda v: v * self._gap / 40)
        image = Image.new("RGB", self.size, paper)
        image.paste(paint.mixed(paper, BLACK, 0.7), mask=shade)
        return image

    def _rounded(self, image):
        box, mask = (0, 0, image.width - 1, image.height - 1), Image.new("L", image.size)
        radius = self._radius * image.height / HEIGHT
        ImageDraw.Draw(mask).rounded_rectangle(box, radius, 255)
        if self._edge:
            ImageDraw.Draw(image).rounded_rectangle(box, radius, None, self._edge, 2)
        image.putalpha(mask)
        return image

    def _back(self):
        rng, (width, _) = self._rng, self.size
        hue = rng.choice([(-0.04, 0.04), (-0.04, 0.04), (0.55, 0.68), (0, 1)])
        base = colour(rng, hue, rng.choice([(0.4, 1), (0.4, 1), (0, 0.4)]), (0.2, 0.95))
        cloth = paint.texture(rng, self.size, base)
        image = Image.blend(Image.new("RGB", self.size, base), cloth, rng.choice([0, 0.4, 0.7]))
        draw, line = (
            ImageDraw.Draw(image),
            paint.mixed(base, rng.choice([WHITE, BLACK]), rng.random()),
        )
        step, slant = rng.randint(4, 16), rng.choice([0, HEIGHT, HEIGHT, 80])
        for way in range(rng.randrange(3)):
            for x in range(-HEIGHT, width + HEIGHT, step):
                draw.line([(x, 0), (x + slant * (-1) ** way, HEIGHT)], line, rng.randint(1, 2))
        if rng.random() < 0.3:
            ornament = paint.figure(rng, self.size, [line, line, WHITE]).rotate(rng.choice([0, 90]))
            for turned in (ornament, ornament.rotate(180)):
                image.paste(turned, mask=turned)
        if rng.random() < 0.5:
            size, ink = rng.uniform(25, 55), rng.choice([line, WHITE, paint.bright(rng)])
            letter = paint.glyph_mask(self._font, rng.choice(["G", "P", "W", "*", "@", "O", "X"]))
            stamp(image, ink, rng.choice([letter, *self.suits.values()]), width / 2, 60, size)
        for inset, chance in ((0, 0.6), (rng.randint(5, 12), 0.4)):
            if rng.random() < chance:
                box = (inset, inset, width - 1 - inset, HEIGHT - 1 - inset)
                ink = rng.choice([self._white, self._white, line])
                draw.rounded_rectangle(
                    box, self._radius, None, ink, rng.randint(2, 3 if inset else 8)
                )
        return self._rounded(image)


def with_stems(mask, width):
    """Card makers like type with heavy uprights, which few free fonts have."""
    wide = np.pad(np.asarray(mask), ((0, 0), (width // 2,) * 2))
    return Image.fromarray(cv2.dilate(wide, np.ones((1 + width // 4, width), np.uint8))).copy()


def stamp(image, ink, mask, x, y, height, width=None):
    width = width or min(height * mask.width / mask.height, height * 1.1)
    size = max(1, round(width)), max(1, round(height))
    at = round(x - width / 2), round(y - height / 2)
    image.paste(ink, at, mask.resize(size, Image.Resampling.BILINEAR))
