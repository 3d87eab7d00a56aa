"""Decks like printed ones: a small index hard in the corner, crowded by pips or a court figure."""

from PIL import Image, ImageChops, ImageDraw

from training import paint
from training.decks import HEIGHT, Deck, stamp, with_stems
from training.paint import BLACK, WHITE

_FINE = 2
_PAIR, _MIDDLE = [(0, -1), (0, 1)], [(0.5, -1), (0.5, 1)]
_THIRDS = [(1 / 3, -1), (1 / 3, 1)]
_PIPS = {
    "2": [(0, 0)],
    "3": [(0, 0), (0.5, 0)],
    "4": _PAIR,
    "5": [*_PAIR, (0.5, 0)],
    "6": [*_PAIR, *_MIDDLE],
    "7": [*_PAIR, *_MIDDLE, (0.25, 0)],
    "8": [*_PAIR, *_MIDDLE, (0.25, 0)],
    "9": [*_PAIR, *_THIRDS, (0.5, 0)],
    "T": [*_PAIR, *_THIRDS, (1 / 6, 0)],
}
"""The upper half: how far down each is, and its column."""


def any_deck(rng):
    return ClassicDeck(rng) if rng.random() < 0.4 else Deck(rng)


class ClassicDeck(Deck):
    def __init__(self, rng):
        super().__init__(rng)
        chance, between = rng.random, rng.uniform
        self._paper, self._white = "white", rng.choice([WHITE, WHITE, self._white])
        self.size = round(HEIGHT * between(0.65, 0.74)), HEIGHT
        self.rank_height, self.least_spread = between(10, 18), 0.25
        self._font, self._stems = paint.any_font(rng, bold=0.3), rng.choice([1, 1, 1, 3])
        self._narrow, self._ten_width = between(0.6, 1), between(0.65, 1.05)
        self._margin, self._radius = (between(1.5, 5), between(2.5, 7)), rng.choice([0, 3, 5, 7])
        self._pip, self._gap = between(0.55, 0.85), between(0, 3)
        self._large, self._column = between(15, 25), between(0.5, 5)
        self._top = between(5, 17)
        self._frame = rng.choice([None, BLACK, BLACK, (60, 90, 190)])
        self._has_own_tail, self._has_letters = chance() < 0.5, chance() < 0.1

    def face(self, card):
        rank, suit = card
        (left, top), height = self._margin, self.rank_height
        half = Image.new("L", [_FINE * side for side in self.size])
        room = height * max(0.7 * self._narrow, self._ten_width * 0.9)
        x, y, text = left + room / 2, top + height / 2, self._rank(rank)
        tall = height * text.height / paint.glyph_mask(self._font, "8").height
        wide = min(tall * text.width / text.height * self._narrow, height)
        wide = height * self._ten_width if rank == "T" else wide
        self._stamp(half, text, x, y + (tall - height) / 2, tall, wide)
        pip = height * self._pip
        self._stamp(
            half, self.suits[suit], x, top + max(tall, height + 1) + self._gap + pip / 2, pip
        )
        image, edge = Image.new("RGB", half.size, self._white), left + room + self._column
        if rank in "JQK" and not self._has_letters:
            self._draw_court(image, half, suit, edge)
        across = max(self._large / 2, self.size[0] / 2 - edge - self._large * 0.45)
        first = self._top + self._large / 2
        for down, column in _PIPS.get(rank, ()):
            at = self.size[0] / 2 + column * across, first + down * (HEIGHT - 2 * first)
            self._stamp(half, self.suits[suit], *at, self._large)
        inked = ImageChops.lighter(half, half.rotate(180))
        if rank == "A" or (rank in "JQK" and self._has_letters):
            middle = self.suits[suit] if rank == "A" else text
            self._stamp(inked, middle, self.size[0] / 2, HEIGHT / 2, self._rng.uniform(18, 45))
        image.paste(self._colours[suit], mask=inked)
        return self._rounded(image), (x, y, height)

    def _rank(self, rank):
        if rank != "Q" or not self._has_own_tail:
            return with_stems(paint.glyph_mask(self._font, rank.replace("T", "10")), self._stems)
        ring, rng = paint.glyph_mask(self._font, self._rng.choice("O0")), self._rng
        text = Image.new("L", (ring.width + 12, ring.height + rng.randrange(8)))
        text.paste(ring, (6, 0))
        start = rng.choice([0, text.width * 0.3]), ring.height * rng.uniform(0.55, 0.8)
        bend = text.width * 0.5, ring.height * rng.uniform(0.6, 0.85)
        tail = [start, bend, (text.width * 0.8, text.height - 3), (text.width, text.height - 5)]
        ImageDraw.Draw(text).line(tail, 255, rng.randint(4, 7))
        return text

    def _draw_court(self, image, half, suit, edge):
        rng, top = self._rng, max(3, self._top - 3)
        frame = [round(_FINE * side) for side in (edge, top, self.size[0] - edge, HEIGHT - top)]
        size = frame[2] - frame[0], frame[3] - frame[1]
        inks = [BLACK, (210, 25, 30), (235, 195, 40), (40, 50, 170), WHITE, self._colours[suit]]
        for _ in range(2):
            court = paint.court(rng, size, rng.sample(inks, rng.randint(3, 6)))
            image.paste(court, frame[:2], court)
        draw = ImageDraw.Draw(image)
        for _ in range(rng.choice([0, 15, 50])):
            x, y = rng.uniform(*frame[::2]), rng.uniform(frame[1] + 40, frame[3] - 40)
            ends = min(max(x + rng.gauss(0, 12), frame[0]), frame[2]), y + rng.gauss(0, 25)
            draw.line([(x, y), ends], rng.choice(inks), rng.randint(1, 4))
        if self._frame:
            draw.rectangle(frame, None, self._frame, rng.randint(1, 2))
        pip = self._large * 0.9
        x, y = (
            rng.choice([edge + 1 + pip / 2] * 3 + [self.size[0] - edge - pip / 2]),
            top + 2 + pip / 2,
        )
        draw.circle((_FINE * x, _FINE * y), _FINE * pip * 0.6, self._white)
        self._stamp(half, self.suits[suit], x, y, pip)

    def _stamp(self, image, mask, x, y, height, width=None):
        stamp(image, 255, mask, _FINE * x, _FINE * y, _FINE * height, width and _FINE * width)
