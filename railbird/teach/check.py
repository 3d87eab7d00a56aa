"""Tries a profile on a recording: how many hands it verifies, and which fields let it down."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

from msgspec import Struct

from glyphs.home import railbird_home
from glyphs.image.geometry import Box, Pixels
from glyphs.reader import TableReader
from glyphs.values.field import Field, Role
from pipeline.capture.agent import Agent
from pipeline.capture.shot import Shot
from pipeline.learning.glyph_store import GlyphStore
from pipeline.messages import Frame
from pipeline.poker.records import Hand, Status
from pipeline.reducer.observe.screen import Screen, after
from pipeline.reducer.table import Output
from pipeline.run import TableRun

_TOLERATED = 0.05  # of the time; every field is unreadable while something slides over it
_OFTEN_HIDDEN = dict.fromkeys((Role.LABEL, Role.CARD, Role.OWN_CARDS), 0.6)  # covered or dimmed
_OFTEN_HIDDEN[Role.CURRENCY] = 0.9  # it is unknown whenever the amount that shows it is blank


class FieldResult(Struct):
    field: str
    unreadable: float
    """The share of the time in which the table was in view."""
    contradicted: int
    """Hands in which the rules overruled it, or that it made partial."""
    shown: bool
    """Whether it ever showed anything that could be read."""
    fails: bool


class HandResult(Struct):
    hand_id: str | None
    status: Status
    problems: tuple[str, ...]
    doubt_ms: int | None
    """When a partial hand stopped making sense, by the recording's clock."""


class Report(Struct):
    profile: str
    frames: int
    frames_with_table: int
    verified: int
    partial: int
    ends_in_a_hand: bool
    """Whether a last, unfinished hand is left out."""
    hands: list[HandResult]
    fields: list[FieldResult]
    """The worst first."""


class ReadFrame(NamedTuple):
    picture: Pixels
    boxes: dict[Field, Box]
    values: Screen


def check(reader: TableReader, shots: Iterable[Shot]) -> tuple[Report, ReadFrame | None]:
    """Also gives the frame that shows the most, if a table was found."""
    profile = reader.profile
    agent, run = Agent("check", [profile]), _Trial(reader)
    frames = in_view = 0
    outputs: list[Output] = []
    for shot in shots:
        outputs += (output for watched in agent.watch(shot) for output in run.feed(*watched))
        frames, in_view = frames + 1, in_view + bool(agent.in_view)
    is_cut_off = False
    for last in (run.feed(*closing) for closing in agent.close()):
        if last and last[-1].evidence:  # that it is partial says nothing of the profile
            last, is_cut_off = last[:-1], True
        outputs += last
    hands = [_hand_result(output) for output in outputs]
    verified = sum(hand.status is Status.VERIFIED for hand in hands)
    fields = [run.result(field, outputs) for field in profile.fields if in_view]
    fields.sort(key=lambda result: (not result.fails, -result.contradicted, -result.unreadable))
    counts = frames, in_view, verified, len(hands) - verified
    return Report(profile.name, *counts, is_cut_off, hands, fields), run.fullest


class _Trial:
    """Reads each table's frames, and counts the time for which each field is unreadable."""

    def __init__(self, reader: TableReader) -> None:
        learned = GlyphStore(railbird_home()).read(reader.profile.name)  # what is added is not kept
        self._runs = defaultdict[str, TableRun](lambda: TableRun(reader, learned))
        self._last: dict[str, tuple[Screen, int]] = {}
        self._ms = 0
        self._unreadable_ms: Counter[Field] = Counter()
        self._shown: set[Field] = set()
        self.fullest: ReadFrame | None = None

    def feed(self, table: str, frame: Frame) -> list[Output]:
        """Gives the hands that end."""
        run, (screen, seen_ms) = self._runs[table], self._last.get(table, ({}, 0))
        self._count(screen, max(1, frame.time_ms - seen_ms))
        outputs = run.feed(frame)
        screen = reduce(after, run.batches, screen)
        self._last[table] = screen, frame.time_ms
        view = run.ocr.view
        if view and (not self.fullest or _fullness(screen) > _fullness(self.fullest.values)):
            self.fullest = ReadFrame(view.picture.copy(), view.boxes, screen)
        return [output for output in outputs if isinstance(output.record, Hand)]

    def result(self, field: Field, hands: list[Output]) -> FieldResult:
        name = str(field)
        blamed = sum(name in hand.evidence.suspects for hand in hands if hand.evidence)
        overruled = sum(
            any(r.field == name and not r.confirmed for r in h.confirmed) for h in hands
        )
        unreadable = round(self._unreadable_ms[field] / max(1, self._ms), 3)
        fails = bool(blamed) or unreadable > _OFTEN_HIDDEN.get(field.role, _TOLERATED)
        return FieldResult(name, unreadable, blamed + overruled, field in self._shown, fails)

    def _count(self, screen: Screen, ms: int) -> None:
        self._ms += ms if screen else 0
        for field, value in screen.items():
            if value:
                self._shown.add(field)
            elif value is None:
                is_behind_label = field.role is Role.NAME and screen.get(
                    Field(field.seat, Role.LABEL)
                )
                self._unreadable_ms[field] += 0 if is_behind_label else ms


def _hand_result(output: Output) -> HandResult:
    hand, evidence, doubt_ms = output.record, output.evidence, None
    assert isinstance(hand, Hand)
    if evidence:
        reached = [batch for batch in evidence.batches if batch.seq <= evidence.doubt_seq]
        doubt_ms = (reached or evidence.batches[:1])[-1].time_ms
    return HandResult(hand.hand_id, hand.status, hand.problems, doubt_ms)


def _fullness(screen: Screen) -> int:
    return sum(value != "" for value in screen.values())
