"""Videos of things that are not poker, though they have its cards, names or amounts."""

from random import Random

from PIL import Image

from harness.designs.deck import card
from harness.designs.hands import NAMES
from harness.designs.pen import Pen
from harness.designs.style import design
from railbird.practice.scene import BACK

_DECK = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
_WHITE, _INK, _GREEN = (250, 250, 250), (25, 25, 25), (20, 105, 60)


def pictures(name, seed=1, seconds=60):
    """One a second, with its time. `name` is a key of `OTHERS`."""
    ground, paint = OTHERS[name]
    d = design(seed)
    cards = {name: card(d, name, 1.3) for name in [*_DECK, BACK]}
    for step in range(seconds):
        pen = Pen(Image.new("RGB", (1100, 720), ground), 1, d.font)
        paint(pen, cards, Random(seed), step)
        yield 1000 * step, pen.picture


def _desktop(pen, _, rng, step):
    for place, title in enumerate(["Home", "Music", "Photos", "Trash"]):
        pen.box(50, 50 + 90 * place, 46, 40, (240, 200, 90), 6)
        pen.text(50, 85 + 90 * place, title, 14, _WHITE)
    windows = [
        (t, rng.randint(320, 820), rng.randint(170, 500)) for t in ("Inbox", "Files", "Chat")
    ]
    for title, x, y in windows[step // 8 % 3 :] + windows[: step // 8 % 3]:
        x += 6 * min(step, 12) * (title == "Files")
        pen.box(x, y, 400, 300, _WHITE, 8, (120, 120, 120))
        pen.box(x, y - 135, 400, 30, (50, 54, 64), 8)
        pen.text(x, y - 135, title, 15, _WHITE)
        for row in range(9):
            line = (row + step // 3 + len(title)) % len(NAMES)
            pen.text(x - 185, y - 98 + 28 * row, NAMES[line], 15, _INK, align=1)
            pen.text(x + 185, y - 98 + 28 * row, f"{line * 137 + 12:,} KB", 15, _INK, align=-1)
    pen.box(550, 702, 1100, 36, (24, 26, 30))
    pen.text(1050, 702, f"14:07:{step % 60:02}", 15, _WHITE)


def _solitaire(pen, cards, rng, step):
    deck = rng.sample(_DECK, 52)
    piles = [[BACK] * hidden + [deck.pop()] for hidden in range(7)]
    for _ in range(step // 3):
        rng.choice(piles).append(deck.pop(0) if len(deck) > 1 else BACK)
    for column, pile in enumerate(piles):
        for row, name in enumerate(pile):
            pen.paste(cards[name], 160 + 130 * column, 240 + 30 * row)
        if column > 2:
            pen.box(160 + 130 * column, 100, 62, 86, (0, 0, 0, 60), 6)
    pen.paste(cards[BACK], 160, 100)
    pen.paste(cards[deck[step % len(deck)]], 290, 100)
    pen.text(550, 700, f"Score: {step // 3 * 15}     Moves: {step}", 18, _WHITE)


def _blackjack(pen, cards, rng, step):
    seats = [(150, 420), (350, 520), (550, 560), (750, 520), (950, 420)]
    names, stacks = rng.sample(NAMES, 5), [rng.randrange(400, 2000, 5) for _ in seats]
    rounds, moment = divmod(step, 10)
    for played in range(rounds + 1):
        deck, bets = rng.sample(_DECK, 52), [rng.choice([10, 25, 50, 100]) for _ in seats]
        if played < rounds:
            stacks = [s + rng.choice([-b, b]) for s, b in zip(stacks, bets, strict=True)]
    pen.box(550, 320, 1040, 560, _GREEN, 240, (92, 56, 30))
    pen.text(550, 50, "Dealer", 18, _WHITE)
    pen.text(550, 230, "BLACKJACK PAYS 3 TO 2", 24, (220, 200, 110))
    for place, name in enumerate([deck[-1], deck[-2] if moment > 7 else BACK][:moment]):
        pen.paste(cards[name], 515 + 70 * place, 130)
    for seat, (x, y) in enumerate(seats):
        for place in range(min(moment, 2) + (moment > seat + 2 and bets[seat] < 50)):
            pen.paste(cards[deck.pop(0)], x - 30 + 40 * place, y - 70)
        pen.box(x, y, 130, 46, _INK, 8)
        pen.text(x, y - 10, names[seat], 16, _WHITE)
        pen.text(x, y + 10, f"${stacks[seat] - bets[seat]:,}", 16, _WHITE)
        pen.disc(x - 25, y - 140, 20, (200, 40, 40), _WHITE)
        pen.text(x + 10, y - 140, f"${bets[seat]}", 16, _WHITE)


def _spreadsheet(pen, _, rng, step):
    rows = [[name, *rng.sample(range(20, 5000), 4)] for name in rng.sample(NAMES, 20)]
    for _ in range(step):
        rng.choice(rows)[rng.randint(1, 4)] = rng.randrange(20, 5000)
    table = [["Name", "Opening", "Paid", "Owed", "Bonus", "Total"]]
    table += [[name, *(f"${n:,}" for n in (*cells, sum(cells)))] for name, *cells in rows]
    for row, cells in enumerate(table):
        for column, text in enumerate(cells):
            x, y = 125 + 170 * column, 45 + 31 * row
            pen.box(x, y, 169, 30, _WHITE if row else (200, 225, 205))
            pen.text(x + 78, y, text, 16, _INK, align=-1)


OTHERS = {
    "desktop": ((50, 90, 130), _desktop),
    "solitaire": (_GREEN, _solitaire),
    "blackjack": ((30, 24, 28), _blackjack),
    "spreadsheet": ((205, 205, 205), _spreadsheet),
}
