"""One design's dealer button, and the markers of the blinds, which must not be taken for it."""

from glyphs.discover.shapes import Part
from training import paint


class MarkerDesign:
    def __init__(self, canvas, deck, size):
        rng = canvas.rng
        self._canvas, self._deck, self._letters = canvas, deck, size
        self._place = rng.choices(["felt", "corner", "name"], [6, 2, 3])[0]
        self._is_tag = self._place != "felt" and rng.random() < (
            0.7 if self._place == "name" else 0.3
        )
        self._size = size * (
            rng.uniform(1.2, 2.6) if self._place == "felt" else rng.uniform(1, 1.7)
        )
        self._squash = rng.choice([1, 1, 0.85, 0.7]) if self._place == "felt" else 1
        self._has_blinds = rng.random() < (0.2 if self._place == "felt" else 0.6)
        self._corner = rng.choice([-0.5, 0.5, 0.6]), rng.choice([-0.5, -0.5, 0, 0.5])
        self._font = paint.any_font(rng, 0.9)

    def draw(self, after_button, on_felt, plate, name_ends):
        """`plate` is its middle and its size."""
        rng, canvas = self._canvas.rng, self._canvas
        if after_button > 2 * self._has_blinds:
            return
        gold = paint.colour(rng, (0.1, 0.16), (0.5, 1), (0.8, 1))
        bodies = paint.pale(rng), gold, paint.bright(rng), paint.dark(rng)
        body = rng.choices(bodies, [1, 2, 5, 3] if after_button else [10, 4, 3, 1])[0]
        ink = rng.choice([paint.ink_on(rng, body)] * 5 + [(200, 20, 30)] * (sum(body) > 420))
        sign = rng.choices(["D", "DEALER", "BTN", "logo"], [12, 2, 1 + 12 * self._is_tag, 6])[0]
        sign = (sign, rng.choice(["SB", "SB", "S"]), rng.choice(["BB", "BB", "BIG"]))[after_button]
        part = Part.NOTHING if after_button else Part.BUTTON
        x, y = on_felt
        if self._place == "name" and name_ends:
            x, y = name_ends[0] + self._letters * rng.uniform(1.1, 1.7), name_ends[1]
        elif self._place != "felt":
            x, y = (plate[i] + plate[i + 2] * self._corner[i] for i in (0, 1))
        if self._is_tag:
            sign, size = sign.replace("logo", "BU").replace("EALER", ""), self._letters * 0.7
            canvas.box(x, y, size * (0.7 * len(sign) + 0.7), size * 1.5, body, size / 3, part=part)
            canvas.text(x, y, sign, self._font, size, ink, Part.NOTHING)
        else:
            self._draw_disc(x, y, body, ink, sign, part)

    def _draw_disc(self, x, y, body, ink, sign, part):
        canvas, rng, size = self._canvas, self._canvas.rng, self._size
        tall, shadow = size * self._squash, paint.mixed(body, paint.BLACK, 0.5)
        canvas.oval(x, y + size * rng.uniform(0, 0.12), size, tall, shadow)
        canvas.oval(x, y, size, tall, body, rng.choice([None, None, ink]), part)
        if sign == "logo":
            share = rng.uniform(0.55, 0.8)
            logo = self._deck.suits["s"].resize((round(size * share), round(tall * share)))
            at = round(x - logo.width / 2), round(y - logo.height / 2)
            canvas.picture.paste(rng.choice([ink, *[(200, 20, 30)] * 2]), at, logo)
            canvas.draw.circle((x, y), size * rng.choice([0.01, 0.1]), body)
        else:
            canvas.text(x, y, sign, self._font, size * 0.75 / len(sign) ** 0.65, ink, Part.NOTHING)
