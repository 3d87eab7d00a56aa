"""What one picture of a table shows. Nothing in it is proved: that takes a whole hand."""

from collections import Counter
from collections.abc import Collection, Mapping
from decimal import Decimal

from msgspec import Struct

from glyphs.locate.tables import FoundTable
from glyphs.profile.fields import role
from glyphs.reader import table_reader
from glyphs.values.amounts import Amount, parse_amount
from glyphs.values.readings import BLANK, Reading
from pipeline.reading.unseen import unseen_fields

_BACK = "back"
_CLEARLY = 0.8


class SeatSnapshot(Struct, frozen=True):
    seat: int
    name: str | None
    stack: Decimal | None
    bet: Decimal | None
    cards: list[str] | None
    """Those that are face up."""
    in_hand: bool
    """Whether cards were seen, face up or down. It is a guess if `cards` is unsure."""
    label: str | None
    """What is written in place of the name or the stack."""
    action: str | None
    """What a label in a place of its own says."""


class Snapshot(Struct, frozen=True):
    """A value is None if it is not shown, or if it is named in `unsure`."""

    file: str
    profile: str
    hand_id: str | None
    pot: Decimal | None
    """With this street's bets."""
    centre_pots: list[Decimal]
    in_blinds: bool
    """Whether amounts are shown in big blinds."""
    board: list[str] | None
    button: int | None
    seats: list[SeatSnapshot]
    unsure: list[str]
    """What could not be read or could not be seen, such as `pot` or `seats.3.stack`."""
    unsure_names: list[int]
    """The seats whose names were read, but may be misspelt."""


def take_snapshot(file: str, sighting: FoundTable) -> Snapshot:
    placement, picture = sighting
    reader = table_reader(placement.profile)
    boxes = reader.boxes(placement.anchors)
    readings = {name: reader.read(picture, name, box) for name, box in boxes.items()}
    seats, unseen = len(placement.anchors) - 1, unseen_fields(sighting, readings)
    return describe(file, placement.profile.name, seats, readings, unseen)


def describe(
    file: str,
    profile: str,
    seats: int,
    readings: Mapping[str, Reading],
    unseen: Collection[str] = (),
) -> Snapshot:
    """The `unseen` fields read as blank, or have no reading, but may well hold something."""
    fields, numbers = _Fields(readings, unseen), range(1, seats + 1)
    buttons = [seat for seat in numbers if fields[f"{seat}.marker"].value == "button"]
    is_unread = any(fields[f"{seat}.marker"].value is None for seat in numbers)
    if len(buttons) > 1 or (is_unread and not buttons):
        fields.doubt("button")
    names = {seat: fields[f"{seat}.name"] for seat in numbers}
    return Snapshot(
        file=file,
        profile=profile,
        hand_id=fields.hand_id(),
        pot=fields.total(seats),
        centre_pots=fields.centre_pots(),
        in_blinds=fields.in_blinds(),
        board=fields.board(),
        button=buttons[0] if len(buttons) == 1 else None,
        seats=[fields.seat(seat) for seat in numbers],
        unsure=fields.unsure,
        unsure_names=[seat for seat, name in names.items() if name.value and not name.is_sure],
    )


class _Fields:
    def __init__(self, readings: Mapping[str, Reading], unseen: Collection[str]) -> None:
        self.unsure: list[str] = []
        self._readings = {**readings, **dict.fromkeys(unseen, Reading(None, 0))}
        self._holders = {n[:-6] for n, r in readings.items() if role(n) == "card" and r.value != ""}
        cards = {n: r for n, r in readings.items() if role(n) in ("card", "board") and r.value}
        copies = Counter(reading.value for reading in cards.values())
        for name, reading in cards.items():
            if reading.value != _BACK and copies[reading.value] > 1:
                self._readings[name] = reading._replace(value=None)

    def __getitem__(self, name: str) -> Reading:
        return self._readings.get(name, BLANK)

    def doubt(self, key: str) -> None:
        self.unsure.append(key)

    def hand_id(self) -> str | None:
        parts = [self[name].value for name in ("game", "hand")]
        if None in parts:
            self.doubt("hand_id")
            return None
        return "-".join(filter(None, parts)) or None

    def total(self, seats: int) -> Decimal | None:
        if "total" in self._readings:
            return self._sum("pot", "total")
        bets = ["bets"] if "bets" in self._readings else [f"{n + 1}.bet" for n in range(seats)]
        return self._sum("pot", "pot", *bets)

    def centre_pots(self) -> list[Decimal]:
        if not (whole := self._sum("centre_pots", "pot")):
            return []
        parts = [amount.value for t in self["pot"].text.split(" + ") if (amount := parse_amount(t))]
        return parts if sum(parts) == whole else [whole]

    def in_blinds(self) -> bool:
        stacks = (r.value for name, r in self._readings.items() if role(name) == "stack")
        return any(Amount.of(stack).in_blinds for stack in stacks if stack)

    def board(self) -> list[str] | None:
        places = [self[f"board{place}"].value for place in range(1, 6)]
        cards = [card for card in places if card and card != _BACK]
        if None in places or places[: len(cards)] != cards:
            self.doubt("board")
            return None
        return cards

    def seat(self, seat: int) -> SeatSnapshot:
        name, stack, label = (self[f"{seat}.{key}"] for key in ("name", "stack", "label"))
        key = f"seats.{seat}"
        for_name = name.value is None and bool(label.value) and label.text == name.text != ""
        for_stack = stack.value in ("0", None) and _is_a_word(stack)
        if name.value is None and not for_name:
            self.doubt(f"{key}.name")
        cards = [self[f"{seat}.card{place}"].value for place in (1, 2)]
        faces = [card for card in cards if card and card != _BACK]
        if label.value is None and not faces:  # which may lie where the label does
            self.doubt(f"{key}.action")
        if None in cards or (faces and "" in cards):
            self.doubt(f"{key}.cards")
            faces = []
        return SeatSnapshot(
            seat=seat,
            name=name.value or None,
            stack=None if for_stack else self._sum(f"{key}.stack", f"{seat}.stack"),
            bet=self._sum(f"{key}.bet", f"{seat}.bet") or None,
            cards=faces or None,
            in_hand=str(seat) in self._holders,
            label=name.text if for_name else stack.text if for_stack else None,
            action=(label.text or label.value) if label.value and not for_name else None,
        )

    def _sum(self, key: str, *names: str) -> Decimal | None:
        values = [self[name].value for name in names]
        if None in values:
            self.doubt(key)
            return None
        amounts = [Amount.of(value).value for value in values if value]
        return sum(amounts, Decimal()) if amounts else None


def _is_a_word(reading: Reading) -> bool:
    letters = reading.text.replace(" ", "").replace("-", "")
    return reading.confidence >= _CLEARLY and letters.isalpha()
