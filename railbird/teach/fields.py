"""The fields in words for someone who has read nothing, and which of them a draft still lacks."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from glyphs.profile.fields import TableFieldName
from glyphs.values.field import Field
from railbird.teach.draft import BOARD, ProfileDraft, SeatPart, is_backs


class Wording(NamedTuple):
    title: str
    hint: str


_CORNER = "Round the card’s top left corner: its rank and the suit below."
SEAT_FIELDS: dict[SeatPart, Wording] = {
    "name": Wording("Name", "One line, wide enough for the longest name."),
    "stack": Wording("Stack", "The chips that the player has left."),
    "bet": Wording("Bet", "Where this seat’s bet is written. A cash game can do without."),
    "card1": Wording("First card", _CORNER),
    "card2": Wording("Second card", _CORNER),
    "backs": Wording(
        "Card backs", "Only if face-down cards lie elsewhere: a patch well inside one of them."
    ),
    "label": Wording("Action", "Where Fold, Call or Raise appears; over the name, if there."),
    "marker": Wording("Dealer button", "Where the button lies for this seat, with room to spare."),
}
TABLE_FIELDS: dict[TableFieldName, Wording] = {
    **{name: Wording(f"Board card {name[-1]}", _CORNER) for name in BOARD},
    "total": Wording("Pot with the bets", "A pot that grows with every bet."),
    "pot": Wording("Pot without the bets", "A pot that grows only when the bets are swept in."),
    "bets": Wording("Sum of the bets", "Few clients show this."),
    "hand": Wording("Hand number", "Its caption may be inside the box."),
    "game": Wording("Game number", "A tournament’s number, where hands count from 1."),
    "stakes": Wording("Stakes", "Such as $0.01/$0.02, often in the window’s title."),
}

_RANK = "Round the card’s rank, where it lies face up."
_LINE = "As high as its letters."
_FLOATING_HINTS: dict[str, str] = {
    "name": f"Round the name. {_LINE}",
    "stack": f"The chips that the player has left. {_LINE}",
    "card1": _RANK,
    "card2": _RANK,
    "backs": "Round both cards, where they lie face down.",
    "label": "All the room in which Fold or All in may appear.",
    **dict.fromkeys(BOARD, "The five boxes together must cover the ranks of the board."),
}
_NEVER_FLOAT = "bets", "game"

_TITLES: dict[str, str] = {n: w.title for n, w in [*SEAT_FIELDS.items(), *TABLE_FIELDS.items()]}
_NEEDED: tuple[SeatPart, ...] = ("name", "stack", "bet", "card1", "card2", "marker")


class Todo(Struct):
    step: Literal["table", "seats", "middle", "readings", "save"]
    text: str
    seat: int | None = None
    group: str | None = None


def wordings(floats: bool) -> dict[str, dict[str, Wording]]:
    """The boxes that the page offers."""

    def own(fields: Mapping[Any, Wording]) -> dict[str, Wording]:
        hints = _FLOATING_HINTS if floats else {}
        return {
            name: Wording(title, hints.get(name, hint))
            for name, (title, hint) in fields.items()
            if not (floats and name in _NEVER_FLOAT)
        }

    return {"seat": own(SEAT_FIELDS), "table": own(TABLE_FIELDS)}


def title_of(field: Field) -> str:
    """Such as `Seat 3: stack`."""
    part = "backs" if is_backs(field) else field.part
    title = _TITLES.get(part, part.replace("_", " ").capitalize())
    return f"Seat {field.seat}: {title.lower()}" if field.seat else title


def still_missing(draft: ProfileDraft) -> Iterator[Todo]:
    if len(draft.seats) < 2:
        yield Todo("seats", "Mark at least two seats.")
    elif all("name" in seat and seat["name"].is_guess for seat in draft.seats):
        yield Todo("table", "The table has changed: look again, or drag each seat into place.")
    numbered = draft.numbered_seats().items()
    for name in _NEEDED:
        if lacking := [number for number, seat in numbered if name not in seat]:
            where = "one seat, then copy it" if len(lacking) == len(numbered) else _seats(lacking)
            title = SEAT_FIELDS[name].title.lower()
            if name == "bet" and len(lacking) == len(numbered) and draft.rules.get("cash"):
                continue  # a cash game's bets can be told from the stacks
            yield Todo("seats", f"Mark the {title} at {where}.", lacking[0])
    if any(name not in draft.centre for name in BOARD):
        yield Todo("middle", "Mark the five cards of the board.")
    if "pot" not in draft.centre and "total" not in draft.centre:
        yield Todo("middle", "Mark the pot.")
    named = {example.value for example in draft.examples}
    wanted: list[tuple[SeatPart, str, str, str]] = [
        ("card1", "back", "cards", "Point out the back of a card."),
        ("marker", "button", "button", "Point out the dealer button."),
    ]
    for name, value, group, text in wanted:
        kept = [seat[name].kept for seat in draft.seats if name in seat]
        is_known = value in named or any(k and (k.marks or k.sheet) for k in kept)
        if kept and not (is_known or draft.floating):
            yield Todo("readings", text, group=group)
    if not draft.site.strip():
        yield Todo("save", "Say what the client is called.")


def _seats(numbers: Sequence[int]) -> str:
    *rest, last = map(str, numbers)
    return f"seats {', '.join(rest)} and {last}" if rest else f"seat {last}"
