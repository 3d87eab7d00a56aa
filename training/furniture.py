"""What a client draws around its table, none of which is a field: chat, buttons, adverts."""

from training import paint, words


def furnish(canvas, window, size, amount):
    """`window` is left, top, width and height, and `size` is that of the players' names."""
    rng, (left, top, width, height) = canvas.rng, window
    font = paint.any_font(rng)
    if rng.random() < 0.7:
        bar = rng.choice([paint.dark, paint.pale])(rng)
        canvas.box(left + width / 2, top + size * 0.8, width, size * 1.7, bar)
        title = f"{words.phrase(rng)} - {amount(0.5)}/{amount(1)} - No Limit Hold'em"
        canvas.text(
            left + size,
            top + size * 0.8,
            title,
            font,
            size * 0.8,
            paint.ink_on(rng, bar),
            anchor="lm",
        )
    if rng.random() < 0.55:
        _chat(canvas, left, top + height, width * rng.uniform(0.22, 0.42), size, font, amount)
    if rng.random() < 0.7:
        share = rng.uniform(0.33, 0.5) if width > height else 0.95
        _actions(canvas, left + width, top + height, width * share, size, font, amount)
    for _ in range(rng.randrange(9)):
        x = left + width * rng.choice(
            [rng.uniform(0.03, 0.15), rng.uniform(0.85, 0.97), rng.random()]
        )
        y = top + height * rng.choice([rng.uniform(0.04, 0.12), rng.uniform(0.88, 0.97)])
        _oddment(canvas, x, y, size, font, amount)
    if rng.random() < 0.3:
        _toolbar(canvas, left + width * rng.random(), top + height * rng.choice([0.03, 0.96]), size)


def _toolbar(canvas, x, y, size):
    rng, side = canvas.rng, size * canvas.rng.uniform(1.3, 3)
    ground = rng.choice([paint.dark, paint.bright, paint.pale])(rng)
    for place in range(rng.randint(2, 7)):
        at = x + place * side * 1.2
        canvas.box(
            at, y, side, side, ground, rng.choice([0, 3, 30]), rng.choice([None, paint.BLACK])
        )
        canvas.sprite(at, y, paint.figure(rng, (side * 0.7,) * 2, [paint.ink_on(rng, ground)]))


def document(canvas, size, amount):
    """Other programs' windows: rows of words and figures, all over the picture."""
    rng, (width, height) = canvas.rng, canvas.picture.size
    ground, font = rng.choice([paint.dark, paint.pale])(rng), paint.any_font(rng)
    x, y, ink = rng.uniform(0, width), rng.uniform(0, height), paint.ink_on(rng, ground)
    rows, columns, pitch = rng.randint(4, 16), rng.randint(1, 4), size * rng.uniform(1.3, 2)
    canvas.box(x, y, columns * size * 9, rows * pitch, ground)
    for column in range(columns):
        write = rng.choice(
            [lambda: words.name(rng), lambda: amount(50), lambda: words.phrase(rng, 2)]
        )
        for row in range(rows):
            at = x + (column - (columns - 1) / 2) * size * 9, y + (row - (rows - 1) / 2) * pitch
            canvas.text(*at, write(), font, size, ink)


def _chat(canvas, left, bottom, width, size, font, amount):
    rng, size = canvas.rng, size * canvas.rng.uniform(0.65, 0.9)
    ground, rows = rng.choice([paint.dark, paint.pale])(rng), rng.randint(3, 6)
    height, ink = size * 1.3 * (rows + 0.5), paint.ink_on(rng, ground)
    canvas.box(
        left + width / 2, bottom - height / 2, width, height, ground, outline=paint.dark(rng)
    )
    for row in range(rng.randint(0, rows)):
        deed = rng.choice([f"wins {amount(9)}", f"calls {amount(2)}", "folds", words.word(rng)])
        line = rng.choice(["Dealer: ", ""]) + f"{words.name(rng)} {deed}"
        canvas.text(
            left + 4, bottom - height + size * 1.3 * (row + 0.7), line, font, size, ink, anchor="lm"
        )


def _actions(canvas, right, bottom, width, size, font, amount):
    rng, step = canvas.rng, width / 3
    ground, radius = rng.choice([paint.dark, paint.bright])(rng), rng.choice([2, 6, 30])
    tall, is_split, is_mixed = size * rng.uniform(2.4, 3.8), rng.random() < 0.7, rng.random() < 0.3
    edge = rng.choice([None, paint.colour(rng)])
    for place, deed in enumerate(
        ["Raise To", rng.choice(["Call", "Bet"]), "Fold"][: rng.randint(2, 3)]
    ):
        x, y = right - step * (place + 0.55), bottom - tall * 0.65
        ground = paint.bright(rng) if is_mixed else ground
        canvas.box(x, y, step * 0.92, tall, ground, radius, edge)
        lines = [rng.choice([deed, deed.upper(), words.phrase(rng, 1)]), amount(4)][
            : 1 + (place < 2)
        ]
        lines, ink = lines if is_split else [" ".join(lines)], paint.ink_on(rng, ground)
        for row, line in enumerate(lines):
            canvas.text(x, y + (row - (len(lines) - 1) / 2) * size * 1.2, line, font, size, ink)
    if rng.random() < 0.75:
        y, box = bottom - tall * 1.25 - size, rng.choice([paint.dark, paint.pale])(rng)
        places = rng.choice([(0.15, 0.62), (0.85, 0.36)])
        canvas.text(
            right - width * places[0], y, amount(3), font, size, paint.ink_on(rng, box), ground=box
        )
        canvas.box(right - width * places[1], y, width * 0.55, size * 0.4, paint.colour(rng), 3)
        knob = right - width * (places[1] + rng.uniform(-0.25, 0.25))
        canvas.oval(knob, y, size * 1.3, size * 1.3, rng.choice([paint.pale, paint.bright])(rng))
        for place in range(4):
            preset = rng.choice(
                ["Min", "1/2", "3/4", "Pot", "Max", "50%", "3 BB", "2.5x", amount(3)]
            )
            x, ink = right - width * (place + 0.55) / 4, paint.ink_on(rng, ground)
            canvas.text(x, y - size * 1.9, preset, font, size * 0.8, ink, ground=ground)


def _oddment(canvas, x, y, size, font, amount):
    rng = canvas.rng
    ground = rng.choice([paint.dark, paint.bright, paint.pale])(rng)
    ink = paint.ink_on(rng, ground)
    match rng.randrange(5):
        case 0:
            canvas.sprite(x, y, paint.figure(rng, (size * 2.5, size * 2.5)))
        case 1:
            canvas.oval(x, y, size * 2, size * 2, ground, ink)
            canvas.text(x, y, rng.choice("?i+×=$30"), font, size * 1.2, ink)
        case 2:
            number = f"{rng.choice(['Hand #', '#', 'Hand: '])}{rng.randrange(10**11)}"
            canvas.text(x, y, number, font, size * 0.8, paint.colour(rng, value=(0.5, 1)))
        case 3:
            prize = rng.choice(["Jackpot ", "", f"{words.phrase(rng, 1)}: "]) + amount(3000)
            canvas.text(x, y, prize, font, size * rng.uniform(0.8, 1.4), ink, ground=ground)
        case _:
            canvas.text(x, y, words.phrase(rng, 2), font, size * 0.9, ink, ground=ground)
