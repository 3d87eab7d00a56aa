"""Learns the words that a client writes in place of a name or a stack, in any language."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby

from glyphs.discover.amounts import stack_in
from glyphs.discover.scene import Text
from glyphs.values.amounts import Amount
from glyphs.values.field import SEATS, TOTAL, Field
from glyphs.values.field_values import ENGLISH, Label, Words
from glyphs.values.readings import Reading
from pipeline.inference.payments import Plates
from pipeline.inference.tracks import Footage

_LAG_MS = 1500
_BRIEF_MS = 8000
_MOSTLY = 0.8


def find_words(
    footage: Footage, plates: Plates, screens: Sequence[Mapping[Field, Reading]]
) -> Words:
    """A word is what two seats show in passing. It means what mostly happens as it appears."""
    meanings = defaultdict[str, Counter[Label]](Counter)
    seats: dict[str, set[int]] = defaultdict(set)
    for seat in plates[0]:
        for line in (0, 1):
            runs = _runs([each[seat][line] for each in plates])
            for (before, _), (text, shown), (after, _) in zip(
                runs, runs[1:], runs[2:], strict=False
            ):
                first_ms, last_ms = footage.times[shown[0]], footage.times[shown[-1]]
                is_passing = line or (before == after and last_ms - first_ms < _BRIEF_MS)
                if is_passing and not (ENGLISH.label(text) or any(map(str.isdigit, text))):
                    near = [
                        screen
                        for screen, ms in zip(screens, footage.times, strict=True)
                        if abs(ms - first_ms) <= _LAG_MS
                    ]
                    stack = stack_in(before) if line else None
                    meanings[text][_meaning([screens[shown[0] - 1], *near], seat, stack)] += 1
                    seats[text].add(seat)
    words: Words = {}
    for text in sorted(text for text in meanings if len(seats[text]) > 1):
        usual = {m for m, n in meanings[text].items() if n >= _MOSTLY * meanings[text].total()}
        words.setdefault(usual.pop() if usual else "other", []).append(text)
    return words


def _runs(lines: Sequence[Text | None]) -> list[tuple[str, list[int]]]:
    shown = ((line.text, index) for index, line in enumerate(lines) if line and line.text)
    return [(text, [i for _, i in same]) for text, same in groupby(shown, key=lambda pair: pair[0])]


def _meaning(screens: Sequence[Mapping[Field, Reading]], seat: int, stack: Amount | None) -> Label:
    def values(field: Field) -> list[str | None]:
        return [screen[field].value for screen in screens if field in screen]

    for field in (SEATS[seat].bet, TOTAL) if stack else ():
        amounts = [Amount.of(value or "0").value for value in values(field) if value is not None]
        if stack and any(new - old == stack.value for old in amounts for new in amounts):
            return "all_in"
    cards = values(SEATS[seat].card1)
    return "fold" if "back" in cards and cards[-1] == "" else "other"
