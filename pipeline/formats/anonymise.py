"""Replaces players' names, alike in every hand of one export."""

from msgspec.structs import replace

from pipeline.poker.identity import named
from pipeline.poker.records import Hand


class Pseudonyms:
    def __init__(self) -> None:
        self._given: dict[tuple[str, str], str] = {}

    def name(self, site: str, name: str) -> str:
        return self._given.setdefault((site, name), f"Player{len(self._given) + 1}")

    def hand(self, hand: Hand) -> Hand:
        """Problems and repairs are free text that may quote a name, so they go too."""
        seats = [replace(s, name=s.name and self.name(hand.site, s.name)) for s in hand.seats]
        problems = ("The reason was removed with the names.",) if hand.problems else ()
        return named(replace(hand, seats=tuple(seats), problems=problems, repairs=()))
