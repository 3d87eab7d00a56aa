"""One hand from a CSV file: a row for each card, with its suit and its rank."""

import csv
import io
import re
from pathlib import Path

from glyphs.encoding import decode
from glyphs.errors import RailbirdError
from pipeline.odds.cards import INDEX, card_of, plain, quoted, require_different
from pipeline.poker.cards import RANKS, SUITS

_LARGEST_FILE = 1_000_000
_DELIMITERS = ",;\t| "
_LONGEST_CARD = len("10h")

_SUIT_WORDS = "club diamond heart spade"
_RANK_WORDS = "two three four five six seven eight nine ten jack queen king ace"
_SUITS = {
    spelling: suit
    for suit, word in zip(SUITS, _SUIT_WORDS.split(), strict=True)
    for spelling in (suit, word, word + "s")
}
_RANKS = {"10": "T"} | {
    spelling: rank
    for rank, word in zip(RANKS, _RANK_WORDS.split(), strict=True)
    for spelling in (rank.lower(), word)
}
_HEADINGS = {"suit": "suit", "rank": "rank", "value": "rank", "face": "rank", "card": "card"}

_Rows = list[tuple[int, list[str]]]


def read_cards(path: Path) -> tuple[int, ...]:
    """Columns are found by the headings `suit` and `rank` (or `card`), else by what they hold."""
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_FILE + 1)
        if len(data) > _LARGEST_FILE:
            raise RailbirdError("over 1 MB, which is too large for one hand")
        return _cards(_rows(_text(data)))
    except OSError as error:
        raise RailbirdError(f"cannot read {path}: {error.strerror}") from error
    except (RailbirdError, csv.Error) as error:
        raise RailbirdError(f"{path}: {error}") from error


def _text(data: bytes) -> str:
    # Cards are ASCII in every older encoding, so only titles and notes can be spoiled.
    text = decode(data, "replace").replace("\ufeff", "").rstrip("\x1a")
    if "\0" in text:
        raise RailbirdError("not a text file; save the sheet as CSV")
    return text


def _rows(text: str) -> _Rows:
    """The rows by line number, split at whichever delimiter gives most cards."""

    def split(delimiter: str) -> _Rows:
        file = io.StringIO(text)
        reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True)
        return [(reader.line_num, row) for row in reader if "".join(row).strip()]

    return max(
        map(split, _DELIMITERS),
        key=lambda rows: sum(_of_a_card(cell) for _, row in rows[:100] for cell in row),
    )


def _cards(rows: _Rows) -> tuple[int, ...]:
    cards: list[int] = []
    columns: list[int] | None = None
    for line, row in rows:
        filled = [cell.strip() for cell in row if cell.strip()]
        if found := _columns(row):
            columns = found
        elif not filled[0].startswith(("#", "```")) and not _is_note(
            filled, before_the_cards=not cards
        ):
            cells = [row[at] if at < len(row) else "" for at in columns] if columns else filled
            cards += _row_of_cards(cells) or [_card(cells, line)]
    if not cards:
        raise RailbirdError("no cards; write a row for each, with its suit and rank, as in S,A")
    require_different(cards)
    return tuple(cards)


def _columns(row: list[str]) -> list[int] | None:
    """If this row is the header, where it puts the cards."""
    words = [re.sub(r"^card[\W_]*(?=\w\w)|^\W+|s$", "", _bare(cell)) for cell in row]
    places = {_HEADINGS[word]: at for at, word in enumerate(words) if word in _HEADINGS}
    if "suit" in places and len(places) > 1:
        return [places["suit"], places["rank" if "rank" in places else "card"]]
    return [places["card"]] if "card" in places else None


def _is_note(cells: list[str], before_the_cards: bool) -> bool:
    """Titles and notes are words. Anything shorter is taken for a card, so a typo is not lost."""
    if len(cells[0]) <= _LONGEST_CARD or _of_a_card(cells[0]):
        return False
    return len(cells) == 1 or (before_the_cards and not any(map(_of_a_card, cells)))


def _row_of_cards(cells: list[str]) -> list[int]:
    """The cards, if every cell is a whole one."""
    cards = [card for cell in cells if (card := card_of(_bare(cell))) is not None]
    return cards if len(cards) == len(cells) else []


def _card(cells: list[str], line: int) -> int:
    words = [_bare(cell) for cell in cells]
    suits = [_SUITS[word] for word in words if word in _SUITS]
    ranks = [_RANKS[word] for word in words if word in _RANKS]
    if len(suits) == len(ranks) == 1:
        return INDEX[ranks[0] + suits[0]]
    advice = (
        "with other columns, head two of them suit and rank"
        if len(cells) > 2
        else "a suit is C, D, H or S, and a rank is 2-10, J, Q, K or A"
    )
    raise RailbirdError(f"line {line}: unknown card {quoted(','.join(cells))}; {advice}")


def _bare(cell: str) -> str:
    """Without the quotes, spaces and decimals that spreadsheets add."""
    return re.sub(r"[.,]0+$", "", plain(cell).strip(" \t\u200b=\"'“”‘’″′"))


def _of_a_card(cell: str) -> bool:
    word = _bare(cell)
    return word in _SUITS or word in _RANKS or card_of(word) is not None
