"""One design's seats: the plate, the avatar, the cards, the bet and the dealer button."""

from math import hypot

from PIL import Image, ImageChops, ImageDraw

from glyphs.discover.shapes import Part
from training import paint, words
from training.markers import MarkerDesign


class SeatDesign:
    def __init__(self, canvas, deck, size, amount):
        rng = self._rng = canvas.rng
        self._canvas, self._deck, self._size, self._amount = canvas, deck, size, amount
        self._font, self._figures = paint.any_font(rng), paint.any_font(rng, bold=0.7)
        self._plate = rng.choices([paint.dark, paint.pale, paint.colour], [7, 2, 1])[0](rng)
        self._opacity, self._edge = (
            rng.choice([255, 255, 255, 200, 130, 0]),
            rng.choice([None, paint.colour(rng)]),
        )
        self._inks = [
            paint.ink_on(rng, self._plate if self._opacity > 150 else paint.BLACK) for _ in "ns"
        ]
        self._line = size * rng.uniform(1.15, 1.75)
        self._width, self._radius = size * rng.uniform(4.5, 10), size * rng.choice([0, 0.3, 0.6, 3])
        self._order = rng.choices(["name first", "stack first", "one line"], [16, 2, 2])[0]
        self._is_left_aligned, self._stack_size = rng.random() < 0.25, size * rng.uniform(0.85, 1.2)
        self._avatar = rng.choice(["above", "above", "above", "left", "outer", "inner", "", ""])
        self._avatar_size, self._is_round = size * rng.uniform(2.6, 7.5), rng.random() < 0.55
        self._has_portraits, self._empties = rng.random() < 0.7, rng.choice([0.05] * 7 + [0.6])
        self._has_initials, self._has_rule = rng.random() < 0.15, rng.random() < 0.2
        self._cards_at = rng.choices(
            ["behind", "above", "below", "beside", "felt"], [5, 4, 2, 2, 3]
        )[0]
        self._card_height = size * rng.uniform(3.2, 8)
        self._back_share = (
            rng.choice([1, 1, 0.75, 0.5]) if self._cards_at != "felt" else rng.uniform(0.4, 0.9)
        )
        self._spread, self._fan = (
            rng.choice([0.25, 0.45, 0.6, 0.8, 1.04, 1.04]),
            rng.choice([0, 0, 0, 8, 18]),
        )
        self._back_spread = rng.choice([self._spread, self._spread, 0.15])
        self._chip, self._squash = size * rng.uniform(0.8, 2.3), rng.choice([1, 1, 0.8, 0.6])
        self._chips_at = rng.choice(["above", "above", "beside", "beside", ""])
        self._bet_ground = rng.choice([None, (*paint.dark(rng), rng.choice([120, 255]))])
        self._bet_ink, self._bet_reach = paint.ink_on(rng, paint.BLACK), size * rng.uniform(5, 10)
        self._bet_size = size * rng.uniform(0.8, 1.25)
        if rng.random() < 0.3:
            self._bet_ground = rng.choice([paint.bright, paint.bright, paint.pale])(rng)
            self._bet_ink = paint.ink_on(rng, self._bet_ground)
            self._chips_at = rng.choice(["", "", self._chips_at])
        self._has_overlay, self._has_badges = rng.random() < 0.12, rng.random() < 0.3
        self._stack_form = rng.choices(
            words.STACK_FORMS, [60] + [2] * (len(words.STACK_FORMS) - 1)
        )[0]
        self._bet_form = rng.choice(words.BET_FORMS) if rng.random() < 0.5 else "{0}"
        self._bets_at = rng.choices(["felt", "plate"], [4, 1])[0]
        self._keeps_folded, self._has_icons = rng.random() < 0.3, rng.random() < 0.15
        self._has_piles, self._has_dots = rng.random() < 0.12, rng.random() < 0.2
        self._markers = MarkerDesign(canvas, deck, size)

    def draw(self, x, y, middle, is_hero, is_betting, after_button):
        rng, canvas, size = self._rng, self._canvas, self._size
        if not is_hero and rng.random() < self._empties:
            if self._empties > 0.5 and self._has_badges:
                return
            canvas.oval(x, y, size * 4, size * 4, (*self._plate, 150), self._edge)
            canvas.text(
                x, y, rng.choice(["Empty", "Sit", "+", ""]), self._font, size, self._inks[0]
            )
            return
        is_in = is_hero or rng.random() < 0.6
        light = 1 if is_in or rng.random() < 0.4 else rng.uniform(0.3, 0.6)
        side = 1 if x > middle[0] else -1
        if self._avatar == "above":
            aside = self._avatar_size * 0.55 * (self._cards_at == "above" and not self._is_round)
            self._draw_avatar(x - aside, y - self._line - self._avatar_size * 0.45, light)
        else:
            aside = 0
        is_on_top = self._cards_at == "felt" or (self._cards_at == "below" and rng.random() < 0.4)
        if is_on_top:
            self._draw_plate(x, y, light, is_hero)
        if is_in or self._keeps_folded:
            self._draw_cards(x + aside, y, middle, is_hero or rng.random() < 0.2, is_in)
        name_ends = None if is_on_top else self._draw_plate(x, y, light, is_hero)
        if way := {"left": -1, "outer": side, "inner": -side}.get(self._avatar):
            room = self._width * (1.6 if self._order == "one line" else 1)
            self._draw_avatar(x + way * (room + self._avatar_size * 0.7) / 2, y, light)
        self._draw_extras(x, y)
        has_bet = is_betting and is_in and rng.random() < 0.6
        if self._bets_at == "plate" and (has_bet or rng.random() < 0.4):
            self._draw_bet_line(x, y, has_bet)
        elif has_bet:
            self.draw_chips(*self._towards(x, y, middle, self._bet_reach, 0.2), Part.BET, 3)
        elif self._has_icons:
            self._draw_icon(*self._towards(x, y, middle, self._bet_reach, 0.2))
        aside = rng.choice([-1, 1]) * rng.uniform(0.4, 1)
        on_felt = self._towards(x, y, middle, size * rng.uniform(3, 7.5), 0, aside)
        self._markers.draw(after_button, on_felt, (x, y, self._width, self._line * 2.25), name_ends)

    def _draw_bet_line(self, x, y, has_bet):
        rng, size = self._rng, self._size
        y += self._line * (1.2 if self._order == "one line" else 1.6)
        ground = rng.choice([self._bet_ground, self._bet_ground, paint.bright(rng)])
        if has_bet:
            text, part = self._bet_form.format(self._amount(3), self._amount(6)), Part.BET
        else:
            text, part = rng.choice(words.ACTIONS), Part.OTHER
        ink = paint.ink_on(rng, ground or paint.BLACK)
        self._canvas.text(x, y, text, self._figures, size * 0.9, ink, part, ground=ground)

    def _draw_icon(self, x, y):
        rng, size = self._rng, self._size
        self._canvas.oval(x, y, size * 1.5, size * 1.5, ground := paint.bright(rng))
        ink = paint.ink_on(rng, ground)
        self._canvas.text(x, y, rng.choice("××xCRB^v+"), self._figures, size, ink, Part.NOTHING)

    def draw_chips(self, x, y, part, blinds):
        rng, canvas, size = self._rng, self._canvas, self._size
        piles, anchor = rng.choice([1, 1, 2, 3]), "mm"
        if self._chips_at == "above":
            canvas.chips(x, y - size * 0.6 - self._chip / 2, self._chip, piles, self._squash)
        elif self._has_icons:
            self._draw_icon(x - size * 1.1, y)
            anchor = "lm"
        elif self._has_dots:
            canvas.oval(x - size * 0.9, y, size * 0.9, size * 0.9, paint.bright(rng))
            anchor = "lm"
        elif self._chips_at == "beside":
            way = rng.choice([-1, -1, 1])
            canvas.chips(
                x + way * (piles * self._chip + size) / 2, y, self._chip, piles, self._squash
            )
            anchor = "rm" if way > 0 else "lm"
        text, ground = self._amount(blinds), self._bet_ground
        text = f"{rng.choice(words.ACTIONS[2:5])} {text}" if rng.random() < 0.05 else text
        ground = None if anchor == "lm" and (self._has_dots or self._has_icons) else ground
        ink = self._bet_ink if ground else paint.pale(rng)
        canvas.text(x, y, text, self._figures, self._bet_size, ink, part, anchor, ground)

    def _towards(self, x, y, middle, reach, scatter, aside=0.0):
        across, down = middle[0] - x, middle[1] - y
        scale = min(0.4 + 0.02 * abs(across) / hypot(across, down), reach / hypot(across, down))
        aside += self._rng.gauss(0, scatter)
        return x + (across - down * aside) * scale, y + (down + across * aside) * scale

    def _draw_cards(self, x, y, middle, is_up, is_in):
        rng, tilt = self._rng, 0.0
        height = self._card_height * (1 if is_up else self._back_share)
        if self._cards_at == "beside":
            x -= self._width / 2 + height * 0.6
        elif self._cards_at == "felt" and not is_up:
            x, y = self._towards(x, y, middle, self._size * rng.uniform(3, 6), 0.2)
            tilt = rng.choice([0, rng.uniform(-90, 90)])
        elif self._cards_at == "below":
            y += self._line + height * rng.uniform(0.35, 0.6)
        else:
            y -= self._line + height * (
                0.55 if self._cards_at != "behind" else rng.uniform(0, 0.25)
            )
        light = rng.choices(
            [{}, {"light": rng.uniform(0.4, 0.8)}, {"opacity": 0.6}], [6, is_up, is_up]
        )[0]
        light = light if is_in else {rng.choice(["light", "opacity"]): rng.uniform(0.3, 0.55)}
        spread, count = (
            self._spread if is_up else self._back_spread,
            rng.choices([2, 4], [12, 1])[0],
        )
        self._canvas.hand(
            self._deck,
            x,
            y,
            height,
            is_up,
            spread / (count / 2) ** 0.7,
            self._fan,
            count,
            tilt,
            **light,
        )

    def _draw_plate(self, x, y, light, is_hero):
        rng, canvas, size = self._rng, self._canvas, self._size
        plate = paint.mixed(paint.BLACK, self._plate, light)
        inks = [paint.mixed(plate, ink, light) for ink in self._inks]
        name = rng.choice(words.ACTIONS) if rng.random() < 0.12 else words.name(rng)
        name = f"Won {self._amount(9)}" if rng.random() < 0.02 else name
        stack = (
            rng.choice(words.ABSENT)
            if rng.random() < 0.08
            else self._stack_form.format(self._amount(90))
        )
        name, anchor = name[: round(self._width / size * 1.6)], "mm"
        if self._order == "one line":
            canvas.box(
                x,
                y,
                self._width * 1.6,
                self._line * 1.3,
                (*plate, self._opacity),
                self._radius,
                self._edge,
            )
            places = (x - self._width * 0.3, y), (x + self._width * 0.5, y)
        else:
            opacity = max(self._opacity, 230 * (self._cards_at == "behind"))
            canvas.box(
                x, y, self._width, self._line * 2.25, (*plate, opacity), self._radius, self._edge
            )
            if self._has_rule:
                canvas.box(x, y, self._width * 0.7, 2, (*inks[0], 70))
            if self._is_left_aligned:
                x, anchor = x - self._width * 0.4, "lm"
            places = [(x, y - self._line / 2), (x, y + self._line / 2)]
            places = places[::-1] if self._order == "stack first" else places
        font = paint.font_for(name, self._font)
        name = "" if is_hero and rng.random() < 0.08 else name
        _, right = canvas.text(*places[0], name, font, size, inks[0], Part.NAME, anchor)
        canvas.text(*places[1], stack, self._figures, self._stack_size, inks[1], Part.STACK, anchor)
        return right, places[0][1]

    def _draw_avatar(self, x, y, light):
        rng, side = self._rng, round(self._avatar_size)
        image = paint.texture(rng, (side, side), rng.choice([paint.colour, paint.dark])(rng))
        figure = paint.figure(rng, (side, side))
        image.paste(figure, mask=figure if rng.random() < 0.8 else Image.new("L", figure.size))
        image = paint.portrait(rng, side) if self._has_portraits else image
        if self._has_initials or rng.random() < 0.15:
            image = self._plain_avatar(side)
        image, mask = image.point(lambda level: level * light), Image.new("L", (side, side))
        box, radius = (0, 0, side - 1, side - 1), side / 2 if self._is_round else 3
        ImageDraw.Draw(mask).rounded_rectangle(box, radius, 255)
        ImageDraw.Draw(image).rounded_rectangle(box, radius, None, self._edge, 2)
        if self._has_badges and self._avatar == "above":  # a figure that leans out of its frame
            mask = ImageChops.lighter(mask.point(lambda v: v // 3), figure.getchannel("A"))
        image.putalpha(mask)
        self._canvas.sprite(x, y, image)

    def _plain_avatar(self, side):
        """Initials, a suit or nothing: it must not pass for a card or for the button."""
        rng = self._rng
        image = Image.new(
            "RGB", (side, side), ground := rng.choice([paint.dark, paint.colour])(rng)
        )
        if self._has_initials:
            text, font = (
                words.word(rng)[: rng.randint(1, 3)].upper(),
                paint.font(self._font, side // 3),
            )
            ImageDraw.Draw(image).text(
                (side / 2, side / 2), text, paint.ink_on(rng, ground), font, "mm"
            )
        elif rng.random() < 0.5:
            suit = self._deck.suits[rng.choice("cdhs")].resize((side * 2 // 3,) * 2)
            image.paste(paint.dark(rng), (side // 6,) * 2, suit)
        return image

    def _draw_extras(self, x, y):
        """Levels, flags, timers, action tags and another tracker's figures."""
        rng, canvas, size = self._rng, self._canvas, self._size
        ground = rng.choice([paint.dark, paint.bright])(rng)
        ink, edge, top = paint.ink_on(rng, ground), self._width / 2, y - self._line * 1.5
        if self._has_badges and rng.random() < 0.8:
            canvas.text(
                x - edge * 0.85,
                top,
                str(rng.randrange(100)),
                self._font,
                size * 0.75,
                ink,
                ground=ground,
            )
            canvas.sprite(x + edge * 0.85, top, paint.figure(rng, (size * 1.6, size * 1.2)))
        if rng.random() < 0.15:
            tag_y = rng.choice([top - size * 0.3, y + self._line * 1.7])
            canvas.text(
                x, tag_y, rng.choice(words.ACTIONS), self._font, size * 0.9, ink, ground=ground
            )
        if rng.random() < 0.06:
            canvas.oval(x + edge, y + self._line, size * 1.7, size * 1.7, ground, ink)
            canvas.text(x + edge, y + self._line, str(rng.randrange(30)), self._font, size, ink)
        if self._has_piles:
            canvas.chips(x + edge + size, y + size, size * 1.1, rng.randint(1, 3), 0.6)
        if rng.random() < 0.08:
            canvas.box(
                x, y + self._line * 1.35, self._width * 0.9, size * 0.35, paint.bright(rng), 2
            )
        if self._has_icons and rng.random() < 0.2:
            self._draw_icon(x + rng.choice([-1, 1]) * (edge + size), y)
        for row in range(rng.randint(1, 2) * self._has_overlay):
            figures = rng.choice(" /|").join(
                str(rng.randrange(60)) for _ in range(rng.randint(2, 5))
            )
            below = y + self._line * 1.7 + row * size
            canvas.text(
                x, below, figures, self._font, size * 0.75, paint.bright(rng), ground=paint.BLACK
            )
