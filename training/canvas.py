"""A picture that remembers which part of a table each of its pixels shows."""

from math import cos, radians, sin
from typing import NamedTuple

from PIL import Image, ImageDraw

from glyphs.discover.shapes import RANKS, SUITS, Part
from training import decks, paint


class DrawnCard(NamedTuple):
    card: str
    x: float
    y: float
    height: float
    """All three are of its rank."""


class DrawnLine(NamedTuple):
    """A line of writing, or a card's rank."""

    part: Part
    left: float
    right: float
    y: float
    height: float
    """Of its digits."""


class Canvas:
    def __init__(self, rng, picture):
        self.rng, self.picture, self.marks = rng, picture, Image.new("I", picture.size)
        """A `Part` for each pixel, or for a line, its place in `lines` past the last part."""
        self.draw, self._marks = ImageDraw.Draw(picture, "RGBA"), ImageDraw.Draw(self.marks)
        self.cards, self.lines = [], []
        self._padding, self._corner = rng.uniform(0.7, 1.6), rng.choice([0.2, 0.7, 0.7])
        self._has_shadows, self._gloss = rng.random() < 0.2, rng.choice([0, 0, 0, 15, 35])

    def _note(self, line):
        box = line.left, line.y - line.height / 2, line.right, line.y + line.height / 2
        self._marks.rectangle(box, len(Part) + len(self.lines))
        self.lines.append(line)

    def box(self, x, y, width, height, fill, radius=0.0, outline=None, part=Part.NOTHING):
        """Like everything here, it is placed by its middle."""
        box = x - width / 2, y - height / 2, x + width / 2, y + height / 2
        radius = max(0, min(radius, width / 2 - 1, height / 2 - 1))
        self.draw.rounded_rectangle(box, radius, fill, outline, self.rng.randint(1, 2))
        if fill and self._gloss and height > 8:
            self.draw.rounded_rectangle((*box[:3], y), radius / 2, (255, 255, 255, self._gloss))
        if fill and (len(fill) == 3 or fill[3] > 180):
            self._marks.rounded_rectangle(box, radius, int(part))

    def oval(self, x, y, width, height, fill, outline=None, part=Part.NOTHING):
        box = x - width / 2, y - height / 2, x + width / 2, y + height / 2
        self.draw.ellipse(box, fill, outline, max(1, round(width / 14)))
        self._marks.ellipse(box, int(part))

    def text(self, x, y, text, file, size, ink, part=Part.OTHER, anchor="mm", ground=None):
        """Returns where it starts and ends."""
        font = paint.font(file, round(size))
        left, _, right, _ = self.draw.textbbox((x, y), text, font, anchor)
        if ground:
            self.box(
                (left + right) / 2,
                y,
                right - left + size * self._padding,
                size * 1.5,
                ground,
                size * self._corner,
            )
        edge = int(self._has_shadows and sum(ink) > 400 and size > 10)
        self.draw.text((x, y), text, ink, font, anchor, stroke_width=edge, stroke_fill=paint.BLACK)
        if part and text.strip():
            _, top, _, bottom = font.getbbox("8", anchor=anchor)
            self._note(DrawnLine(part, left, right, y + (top + bottom) / 2, max(2, bottom - top)))
        return left, right

    def sprite(self, x, y, image, part=Part.NOTHING):
        at = round(x - image.width / 2), round(y - image.height / 2)
        self.picture.paste(image, at, image)
        self.marks.paste(
            int(part), at, image.getchannel("A").point(lambda alpha: 255 * (alpha > 60))
        )

    def card(self, deck, x, y, height, is_up, tilt=0.0, light=1.0, opacity=1.0):
        card = self.rng.choice(RANKS) + self.rng.choice(SUITS)
        image, rank = deck.face(card) if is_up else (deck.back, None)
        scale, (width, _) = height / decks.HEIGHT, deck.size
        image = image.resize((max(2, round(width * scale)), max(2, round(height))))
        if light < 1 or opacity < 1:
            gains = (light, light, light, opacity)
            image = image.point([round(level * gain) for gain in gains for level in range(256)])
        turned = image.rotate(tilt, Image.Resampling.BILINEAR, True) if tilt else image
        self.sprite(x, y, turned, Part.NOTHING if is_up else Part.BACK)
        if rank:
            across, down = (rank[0] - width / 2) * scale, (rank[1] - decks.HEIGHT / 2) * scale
            turn, size = radians(tilt), rank[2] * scale
            x, y = (
                x + across * cos(turn) + down * sin(turn),
                y - across * sin(turn) + down * cos(turn),
            )
            self.cards.append(DrawnCard(card, x, y, size))
            self._note(DrawnLine(Part.RANK, x - size * 0.35, x + size * 0.35, y, size))

    def hand(self, deck, x, y, height, is_up, spread, fan, count=2, tilt=0.0, **light):
        """`spread` is the step from card to card, in widths, and `fan` the turn in degrees."""
        spread = max(spread, deck.least_spread * is_up)
        step = spread * height * deck.size[0] / decks.HEIGHT
        for place in (index - (count - 1) / 2 for index in range(count)):
            across, down = (place * step * way(radians(tilt)) for way in (cos, sin))
            self.card(deck, x + across, y - down, height, is_up, tilt - place * fan, **light)

    def chips(self, x, y, size, piles, squash):
        rng = self.rng
        for pile in range(piles):
            body = rng.choice([paint.bright, paint.bright, paint.dark, paint.pale, paint.pale])(rng)
            stripe = paint.WHITE if sum(body) < 600 else paint.colour(rng)
            left, count = x + (pile - (piles - 1) / 2) * size, rng.choice([1, 1, 1, 2, 3, 6])
            for top in (y - level * size * 0.13 for level in range(count)):
                self.oval(left, top, size, size * squash, body, paint.mixed(body, paint.BLACK, 0.6))
                box = (
                    left - size / 2,
                    top - size * squash / 2,
                    left + size / 2,
                    top + size * squash / 2,
                )
                for angle in range(rng.randrange(60), 360, 60):
                    self.draw.arc(box, angle, angle + 25, stripe, max(1, round(size / 7)))
            if rng.random() < 0.6:
                inlay = size * rng.uniform(0.5, 0.8)
                self.oval(left, top, inlay, inlay * squash, middle := paint.pale(rng), stripe)
                value, file = (
                    rng.choice(["1", "5", "25", "1K", "$", "5c", "100"]),
                    paint.any_font(rng),
                )
                self.text(
                    left, top, value, file, size * 0.4, paint.ink_on(rng, middle), Part.NOTHING
                )
