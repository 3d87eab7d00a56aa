"""Bets, the pot, and the table's other figures."""

import re
from collections.abc import Sequence
from decimal import Decimal

from glyphs.profile.fields import TableFieldName
from glyphs.values.amounts import parse_amount
from glyphs.values.currencies import CURRENCIES
from glyphs.values.field_values import without_caption
from railbird.teach.draft import MarkedBox, ProfileDraft, SeatBoxes, middle, place_of
from railbird.teach.proposal.seats import POT, nearest_seat
from railbird.teach.proposal.text_lines import TextLine, by_place, line_box

_CAPTIONS: dict[TableFieldName, str] = {
    "bets": r"bets\W+[0-9]",
    "total": rf"{POT}\W+[0-9]",
    "hand": r"hand( ?(no|id))?\W+[0-9]+$|.*# ?[0-9,]{7,}$",
    "game": r"game( ?(no|id))?\W+[0-9]+$",
    "stakes": r".*[$€£][0-9.,]+ ?/ ?[$€£]?[0-9]|.*[0-9]/[0-9].*limit",
}


def propose_amounts(
    draft: ProfileDraft, lines: Sequence[TextLine], stacks: Sequence[TextLine]
) -> None:
    centre, taken = draft.table_centre(), [marked.box for marked in draft.all_marked()]
    loose = [
        w
        for w in lines
        if w.amount and w.amount.value and bool(w.sign) >= bool(stacks[0].sign)
        if 0.6 < w.size / stacks[0].size < 1.5
        if not any(box.overlaps(w.tight) for box in taken)
    ]
    in_the_middle: list[TextLine] = []
    bets: list[TextLine] = []
    headings = [w.box.moved(0, w.box.height) for w in _matching(rf"{POT}\W*$", lines)]
    headed = [w for w in lines if w.amount and any(map(w.tight.overlaps, headings))]
    loose = [w for w in loose if w not in headed]
    has_chips = 2 * sum(any(w.is_crowded) for w in loose) > len(loose)
    for place in by_place(loose, lambda w: w.box):
        seat, at = nearest_seat(draft, place[0].box), middle(place[0].box)
        if abs(at - centre) < abs(at - place_of(seat)) / 2:
            in_the_middle = in_the_middle or place
        elif "bet" not in seat and _lies_inwards(at, seat, centre):
            room = seat["stack"].box.width - max(w.box.width for w in place)
            seat["bet"] = MarkedBox(line_box(place, max(room, 2 * place[0].size), has_chips))
            bets += place

    captioned = {
        name: places[0]
        for name, caption in _CAPTIONS.items()
        if (places := by_place(_matching(caption, lines), lambda w: w.box))
    }
    if headed:
        captioned.setdefault("total", by_place(headed, lambda w: w.box)[0])
    if in_the_middle:
        captioned["pot"] = in_the_middle
    elif "total" in captioned and ("bets" in captioned or _omits(captioned["total"], bets)):
        captioned["pot"] = captioned.pop("total")
    if "game" in captioned and "hand" not in captioned:
        captioned["hand"] = captioned.pop("game")
    for name, place in captioned.items():
        is_bare = place is in_the_middle
        room = (5 if is_bare else 3) * place[0].size
        draft.centre[name] = MarkedBox(line_box(place, room, has_chips and is_bare))


def propose_rules(draft: ProfileDraft, stacks: Sequence[TextLine]) -> None:
    """Cents are a sign of a cash game, in a client whose chips slide. What is set stays."""
    if any(w.amount and w.amount.step is None and w.amount.value % 1 for w in stacks):
        currency = CURRENCIES.get(stacks[0].sign or "", "unknown")
        rules = {"currency": currency, "decimals": 2, "cash": True, "max_rake": 0.12}
        draft.rules, draft.display = rules | draft.rules, {"lag_ms": 600} | draft.display


def _matching(caption: str, lines: Sequence[TextLine]) -> list[TextLine]:
    return [w for w in lines if re.match(caption, w.text, re.IGNORECASE)]


def _lies_inwards(point: complex, seat: SeatBoxes, centre: complex) -> bool:
    way = (point - place_of(seat)) / (centre - place_of(seat) or 1)
    return 0.4 * abs(way) < way.real < 1


def _omits(pots: Sequence[TextLine], bets: Sequence[TextLine]) -> bool:
    """Whether the pot was ever less than the bets on the table."""
    for pot in pots:
        amounts = [w.amount.value for w in bets if w.frame == pot.frame and w.amount]
        shown = parse_amount(without_caption(pot.text))
        if shown and shown.value < sum(amounts, Decimal()):
            return True
    return False
