"""Random names, amounts and captions."""

from string import ascii_letters, ascii_lowercase

ACTIONS = [
    "Fold",
    "Check",
    "Call",
    "Bet",
    "Raise",
    "All In",
    "Post BB",
    "Muck",
    "Winner",
    "SB",
    "BB",
]
ABSENT = ["Sitting Out", "All In", "ALL-IN", "Away", "Disconnected"]
STACK_FORMS = ["{}", "Chips: {}", "Stack: {}", "{} chips", "({})", "Bank: {}"]
BET_FORMS = ["Bet: {0}", "Bet {0}", "Bet:{0} ({1})", "bet: {0}", "Raise {0}", "Call {0}"]
_SCRIPTS = (0x4E00, 0x6000), (0x30A1, 0x30F6), (0x0410, 0x044F)
_POTS = [
    "Pot: ",
    "Pot ",
    "Total pot: ",
    "Total Pot ",
    "Total: ",
    "POT ",
    "Pott: ",
    "Банк: ",
    "Bote: ",
]


def word(rng):
    vowels = (rng.choice("aeiou" if i % 2 else ascii_lowercase) for i in range(rng.randint(3, 9)))
    return "".join(vowels)


def phrase(rng, most=3):
    return " ".join(word(rng) for _ in range(rng.randint(1, most))).capitalize()


def name(rng):
    text = rng.choice([str.lower, str.capitalize, str.capitalize, str.upper])(word(rng))
    if rng.random() < 0.06:
        script = rng.choice(_SCRIPTS)
        return "".join(chr(rng.randint(*script)) for _ in range(rng.randint(2, 6)))
    if rng.random() < 0.08:
        return rng.choice(["Player ", "Bot ", "Seat ", ""]) + str(rng.randint(1, 9))
    if rng.random() < 0.1:
        return "".join(rng.choices(ascii_letters, k=rng.randint(3, 11)))
    return text + rng.choice(
        ["", "", str(rng.randrange(10 ** rng.randint(1, 4))), "_" + word(rng)[:3]]
    )


def pot_caption(rng):
    return rng.choice([*_POTS, "", word(rng).capitalize() + ": "])


def amounts(rng):
    """A function that writes amounts of about so many big blinds, in one table's way."""
    blind = rng.choice([0.02, 0.1, 1, 1, 2, 2, 10, 10, 20, 100, 2000])
    form = rng.choice(["{}", "{}", "{}", "${}", "${}", "$ {}", "€{}", "{} €", "{} BB"])
    places, blind = (1, 1) if "BB" in form else (2 * (blind < 1), blind)
    comma = rng.choice([",", ",", "", " "])

    def write(blinds):
        value = max(blind / 2, blind * blinds * rng.lognormvariate(0, 0.8))
        return form.format(f"{value:,.{places}f}".removesuffix(".0").replace(",", comma))

    return write
