"""Cards as people type them, and as numbers: four times the rank's place, plus the suit's."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

from glyphs.errors import RailbirdError
from pipeline.poker.cards import RANKS, SUITS

Cards = Sequence[int]

NAMES = tuple(rank + suit for rank in RANKS for suit in SUITS)
INDEX = {name: card for card, name in enumerate(NAMES)}
FULL_BOARD = 5
MOST_PLAYERS = 10

_PLAIN = str.maketrans("♣♦♥♠♧♢♡♤−–", SUITS * 2 + "--", "\ufe0e\ufe0f")  # with emoji selectors
_SEPARATORS = re.compile(r"""[\s,;/|()\[\]'"-]+""")
_TOKEN = re.compile(r"\d+\D?|..?")
_LONGEST_QUOTE = 40


def plain(text: str) -> str:
    """Typed text in lower case, with letters for suit symbols."""
    return unicodedata.normalize("NFKC", text).translate(_PLAIN).lower()


def quoted(text: str) -> str:
    """Someone's text, short enough for a message."""
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "...")


def card_of(token: str) -> int | None:
    """The card that a word such as `10h`, `th` or `A♠` names, if it names one."""
    return INDEX.get(plain(token).replace("10", "t").capitalize())


def parse_cards(typed: str | Iterable[str]) -> tuple[int, ...]:
    """Read different cards, written together or apart: `AsKd`, `10h, J♥`, `["As", "Kd"]`."""
    text = typed if isinstance(typed, str) else " ".join(typed)
    cards = []
    for word in _SEPARATORS.split(text.replace("\ufe0e", "").replace("\ufe0f", "")):
        for token in _TOKEN.findall(word):
            if (card := card_of(token)) is None:
                raise RailbirdError(
                    f"unknown card {quoted(token)}"
                    + (f" in {quoted(word)}" if word != token else "")
                    + "; write a rank (2-9, T or 10, J, Q, K, A) and a suit (c, d, h, s), as in Td"
                )
            cards.append(card)
    require_different(cards)
    return tuple(cards)


def names_of(cards: Iterable[int]) -> tuple[str, ...]:
    return tuple(NAMES[card] for card in cards)


def live_cards(*seen: Cards) -> list[int]:
    """The rest of the deck, in ascending order."""
    return sorted(set(range(len(NAMES))).difference(*seen))


def require_different(*groups: Cards) -> None:
    repeated = [card for card, count in Counter(chain(*groups)).items() if count > 1]
    if repeated:
        plural = "s" * (len(repeated) > 1)
        raise RailbirdError(f"repeated card{plural}: {', '.join(names_of(repeated))}")


def require_hole(hole: Cards) -> None:
    if len(hole) != 2:
        raise RailbirdError(f"a player holds two cards, not {counted(hole)}")


def require_deal(holes: Sequence[Cards], board: Cards, dead: Cards = ()) -> None:
    for hole in holes:
        require_hole(hole)
    if len(board) not in (0, 3, 4, FULL_BOARD):
        raise RailbirdError(f"a board has three, four or five cards, not {counted(board)}")
    require_different(*holes, board, dead)


def counted(cards: Cards) -> str:
    """How many cards there are, and which, for a message."""
    return f"{len(cards)} ({' '.join(names_of(cards))})" if len(cards) else "none"
