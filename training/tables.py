"""Whole tables in random designs, and hands of cards by themselves, with their truth."""

from math import cos, pi, sin

import cv2
import numpy as np
from PIL import Image, ImageDraw

from glyphs.discover.shapes import CELL, RANKS, SUITS, Part, cut_index
from training import paint, words
from training.canvas import Canvas
from training.classic import any_deck
from training.decks import HEIGHT
from training.furniture import document, furnish
from training.labels import labels
from training.seats import SeatDesign

_OVERSIZE = 1.5  # a table is drawn larger and shrunk, as a screenshot is before it is searched
_SMALLEST_RANK = 7  # pixels
NO_CARD = len(RANKS)


def table(rng, size):
    """The pixels, the part in each cell, and its measures."""
    large = tuple(round(side * _OVERSIZE) for side in size)
    room = rng.choices([paint.dark, paint.colour, paint.pale], [13, 4, 3])[0](rng)
    canvas = Canvas(rng, paint.texture(rng, large, room))
    share = rng.choice([1, 1, 1, 1, rng.uniform(0.65, 1)])
    width, height = (side * share * rng.uniform(0.9, 1) for side in large)
    window = rng.uniform(0, large[0] - width), rng.uniform(0, large[1] - height), width, height
    letters, amount = (width * height) ** 0.5 * rng.uniform(0.012, 0.026), words.amounts(rng)
    if rng.random() < 0.15:
        paint.panelled(rng, canvas.picture, letters)
    if share < 0.8 or rng.random() < 0.04:
        document(canvas, letters, amount)
        x, y = window[0] + width / 2, window[1] + height / 2
        canvas.box(x, y, width, height * rng.choice([1] * 5 + [0.1]), room)
    if rng.random() < 0.96:
        _draw_game(canvas, window, letters, amount)
    furnish(canvas, window, letters, amount)
    pixels = cv2.resize(np.asarray(canvas.picture), size, interpolation=cv2.INTER_AREA)
    return paint.spoilt(rng, pixels), *labels(canvas, round(CELL * _OVERSIZE))


def _draw_game(canvas, window, letters, amount):
    rng, (left, top, width, height) = canvas.rng, window
    middle = left + width * rng.gauss(0.5, 0.015), top + height * rng.uniform(0.41, 0.5)
    reach = width * rng.uniform(0.29, 0.43), height * rng.uniform(0.25, 0.4)
    _draw_felt(canvas, middle, reach, letters)
    deck = any_deck(rng)
    design, count = (
        SeatDesign(canvas, deck, letters, amount),
        rng.choice([2, 3, 4, 5, 6, 6, 6, 6, 7, 8, 8, 9, 9, 9, 10]),
    )
    _draw_middle(
        canvas,
        deck,
        design,
        middle,
        min(letters * rng.uniform(3.5, 9), reach[0] / 2.9, reach[1] * 0.7),
        letters,
        amount,
    )
    turn, squareness = rng.choice([0, 0, 0.5]), rng.uniform(0.5, 1)
    places = []
    for seat in range(count):
        angle = pi / 2 + 2 * pi * (seat + turn + rng.gauss(0, 0.04)) / count
        ways = (np.sign(way) * abs(way) ** squareness for way in (cos(angle), sin(angle)))
        places.append([at + way * far for at, way, far in zip(middle, ways, reach, strict=True)])
    is_betting, has_hero = rng.random() < 0.8, rng.random() < 0.8
    button = rng.randrange(count)
    for seat, place in enumerate(places):
        design.draw(*place, middle, has_hero and not seat, is_betting, (seat - button) % count)


def _draw_felt(canvas, middle, reach, letters):
    rng, (x, y) = canvas.rng, middle
    hue = rng.choice([(0.27, 0.45), (0.27, 0.45), (0.5, 0.68), (0, 1)])
    felt = paint.colour(rng, hue, rng.choice([(0.5, 1), (0.5, 1), (0, 0.3)]), (0.12, 0.65))
    width, height = (round(2 * far * rng.uniform(0.82, 1.2)) for far in reach)
    corner = rng.choice([0.48, 0.48, 0.48, 0.3, 0.05])
    is_oval, rail = rng.random() < 0.4, letters * rng.uniform(0.3, 2.5)

    def outline(draw, box, **style):
        if is_oval:
            draw.ellipse(box, **style)
        else:
            draw.rounded_rectangle(box, min(box[2] - box[0], box[3] - box[1]) * corner, **style)

    def grown(by):
        return x - width / 2 - by, y - height / 2 - by, x + width / 2 + by, y + height / 2 + by

    if rng.random() < 0.94:
        outline(
            canvas.draw,
            grown(rail),
            fill=rng.choice([paint.dark, paint.colour])(rng),
            outline=paint.colour(rng),
        )
        mask = Image.new("L", (width, height))
        outline(ImageDraw.Draw(mask), (0, 0, width, height), fill=255)
        canvas.picture.paste(
            paint.texture(rng, mask.size, felt), tuple(map(round, grown(0)[:2])), mask
        )
        outline(
            canvas.draw, grown(-letters * 2), outline=(255, 255, 255, rng.randrange(60)), width=2
        )
    faint, font = (
        paint.mixed(felt, rng.choice([paint.WHITE, paint.BLACK]), rng.uniform(0.1, 0.45)),
        paint.any_font(rng),
    )
    if rng.random() < 0.7:
        canvas.text(
            x,
            y + rng.gauss(0, letters * 2),
            words.word(rng).upper(),
            font,
            letters * rng.uniform(1.5, 4),
            faint,
            Part.NOTHING,
        )
    if rng.random() < 0.25:
        logo = paint.figure(rng, (letters * rng.uniform(3, 8), letters * 4))
        canvas.sprite(x + rng.gauss(0, letters * 3), y - height * rng.uniform(0, 0.5), logo)
    for row in range(rng.choice([0, 0, 1, 2])):
        line = rng.choice(
            [
                words.phrase(rng),
                f"Blinds {rng.randrange(99)}/{rng.randrange(200)}",
                f"NLH ${rng.randrange(9)}",
            ]
        )
        canvas.text(x, y + height * 0.25 + row * letters * 1.2, line, font, letters * 0.9, faint)


def _draw_middle(canvas, deck, design, middle, height, letters, amount):
    rng, (x, y) = canvas.rng, middle
    count, width = rng.choice([0, 0, 3, 3, 4, 5, 5]), height * deck.size[0] / HEIGHT
    step, has_places = width * rng.uniform(1.02, 1.18), rng.random() < 0.35
    edge = rng.choice([paint.pale, paint.dark, paint.bright])(rng)
    slot = (0, 0, 0, rng.choice([0, 50, 90])), 4, (*edge, rng.randint(50, 255))
    has_backs = rng.random() < 0.05
    first = x - step * (rng.choice([5, 5, max(1, count)]) - 1) / 2
    for place in range(5):
        if place < count:
            canvas.card(
                deck, first + place * step, y, height, True, light=rng.choices([1, 0.5], [15, 1])[0]
            )
        elif has_backs:
            canvas.card(deck, first + place * step, y, height, False)
        elif has_places:
            canvas.box(first + place * step, y, width, height, *slot)
    above, below = (y + way * (height / 2 + letters * rng.uniform(1, 3)) for way in (-1, 1))
    if is_swapped := rng.random() < 0.15:
        above, below = below, above
    if count and rng.random() < 0.8:
        design.draw_chips(
            x + rng.gauss(0, letters), below + letters * (not is_swapped), Part.POT, 9
        )
    if rng.random() < 0.92:
        caption, font, ink = (
            words.pot_caption(rng),
            paint.any_font(rng, 0.7),
            paint.ink_on(rng, paint.BLACK),
        )
        size, ground = letters * rng.uniform(0.85, 1.6), rng.choice([None, (*paint.dark(rng), 140)])
        if caption and rng.random() < 0.15:
            x, above = x - rng.choice([0, 0, step * 3]), above - height * rng.uniform(0.5, 1.3)
        if caption and rng.random() < 0.3:
            canvas.text(x, above - size * 1.2, caption.strip(": "), font, size * 0.85, ink)
            caption = ""
        left, _ = canvas.text(
            x, above, caption + amount(12), font, size, ink, Part.TOTAL, ground=ground
        )
        if rng.random() < 0.2:
            canvas.chips(left - size * 1.1, above, size * rng.uniform(0.8, 1.6), 1, 1)
    if rng.random() < 0.2:
        canvas.chips(x + rng.gauss(0, height), y + height, letters * rng.uniform(1, 2.5), 1, 1)
    if rng.random() < 0.12:
        news = rng.choice([f"{words.name(rng)} wins {amount(9)}", words.phrase(rng), "FLOP"])
        at, ground = y + rng.gauss(0, height / 2), rng.choice([None, paint.dark(rng)])
        canvas.text(x, at, news, paint.any_font(rng), letters, paint.pale(rng), ground=ground)


def indexes(rng):
    """Yields what the card network would be shown of one hand of cards, and of places near it."""
    deck = any_deck(rng)
    if rng.random() < 0.3:  # it must not be sure of a suit that the next card hides
        deck.least_spread = min(deck.least_spread, 0.55)
    height = _SMALLEST_RANK * 5 ** (rng.random() ** 1.5) * HEIGHT / deck.rank_height
    height = min(height, rng.uniform(150, 220))
    size = round(height * 4.2), round(height * 2)
    canvas = Canvas(rng, paint.texture(rng, size, rng.choice([paint.dark, paint.colour])(rng)))
    x, y = size[0] / 2, size[1] / 2
    canvas.sprite(rng.uniform(0, size[0]), y * 0.7, paint.figure(rng, (height, height)))
    light = {rng.choice(["light", "light", "opacity"]): rng.choice([1, 1, rng.uniform(0.3, 0.8)])}
    spread, fan = rng.choice([0.25, 0.5, 0.65, 0.85, 1.1, 1.2]), rng.choice([0, 0, 0, 0, 5, 10, 17])
    canvas.hand(deck, x, y, height, rng.random() < 0.97, spread, fan, 4, **light)
    rank = max((card.y + card.height / 2 for card in canvas.cards), default=y)
    if rng.random() < 0.4:
        top = rank + height * rng.uniform(0.13, 0.4)
        canvas.box(
            x, top + height / 2, size[0], height, (*paint.dark(rng), rng.choice([255, 215])), 5
        )
        canvas.text(
            x,
            top + height * 0.2,
            words.name(rng) * 2,
            paint.any_font(rng),
            height * 0.27,
            paint.pale(rng),
        )
    elif rng.random() < 0.15:
        canvas.chips(rng.uniform(0, size[0]), y + height * 0.45, height * 0.33, 3, 0.8)
    elif rng.random() < 0.2:
        ground, at = rng.choice([paint.bright, paint.dark])(rng), rng.uniform(0, size[0])
        ink, font = paint.ink_on(rng, ground), paint.any_font(rng)
        canvas.text(
            at,
            rng.gauss(y, height * 0.3),
            words.phrase(rng, 1),
            font,
            height * 0.22,
            ink,
            ground=ground,
        )
    for card in canvas.cards if rng.random() < 0.12 else ():
        _draw_bubble(
            canvas,
            card.x + card.height * rng.uniform(0.5, 1.5),
            card.y + card.height * rng.uniform(-0.3, 2),
            card.height,
        )
    if rng.random() < 0.25:
        yield _decoy(rng), NO_CARD, -1
    pixels = paint.spoilt(rng, np.asarray(canvas.picture))
    for card, left, top, tall in canvas.cards:
        near = (at + rng.gauss(0, 0.12) * tall for at in (left, top))
        cut = cut_index(pixels, *near, tall * rng.lognormvariate(0, 0.13))
        yield cut, RANKS.index(card[0]), SUITS.index(card[1])
    left, top = rng.uniform(0, size[0]), rng.gauss(y, height * 0.4)
    if all(max(abs(c.x - left), abs(c.y - top)) > c.height * 0.75 for c in canvas.cards):
        yield cut_index(pixels, left, top, height * rng.uniform(0.08, 0.35)), NO_CARD, -1


def _draw_bubble(canvas, left, y, size):
    """Its colour must not be taken for that of the suit that it hides."""
    rng = canvas.rng
    ground, text, font = paint.bright(rng), words.phrase(rng, 1)[:4], paint.any_font(rng)
    canvas.box(left + size * 1.2, y, size * 2.4, size * rng.uniform(0.7, 1.3), ground, size / 2)
    canvas.text(left + size * 1.2, y, text, font, size * 0.6, paint.ink_on(rng, ground))


def _decoy(rng):
    """What the table network may take for a rank: a figure on a disc, a chip, an avatar."""
    canvas, size = Canvas(rng, paint.texture(rng, (100, 100), paint.dark(rng))), rng.uniform(9, 22)
    ground, font = rng.choice([paint.dark, paint.bright, paint.pale])(rng), paint.any_font(rng)
    figure, ink = str(rng.randrange(rng.choice([10, 60]))), paint.ink_on(rng, ground)
    match rng.randrange(4):
        case 0:
            canvas.oval(35, 30, size * 2.4, size * 2.4, ground, paint.colour(rng))
            canvas.text(35, 30, figure, font, size * 1.3, ink)
        case 1:
            canvas.text(
                35, 30, figure + rng.choice(["", "%"]), font, size * 1.3, ink, ground=ground
            )
        case 2:
            canvas.chips(35, 30 + size / 2, size * rng.uniform(1, 2), rng.randint(1, 3), 0.7)
        case _:
            canvas.picture.paste(paint.portrait(rng, rng.randint(40, 90)), (rng.randrange(20),) * 2)
    return cut_index(paint.spoilt(rng, np.asarray(canvas.picture)), 35, 30, size)
