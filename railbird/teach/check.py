"""Tries a profile on a recording: how many hands it verifies, and which fields let it down."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

from msgspec import Struct

from glyphs.home import railbird_home
from glyphs.image.geometry import Box, Pixels
from glyphs.profile.fields import role
from glyphs.profile.spec import Profile
from pipeline.capture.agent import Agent
from pipeline.capture.shot import Shot
from pipeline.learning.glyph_store import GlyphStore
from pipeline.learning.session import Session
from pipeline.messages import Frame
from pipeline.poker.records import Hand, Status
from pipeline.reducer.emit.evidence import Evidence
from pipeline.reducer.observe.timeline import Screen, after
from pipeline.reducer.prove.wording import describe_field

_TOLERATED = 0.05  # of the time; every field is unreadable while something slides over it
_OFTEN_HIDDEN = dict.fromkeys(("label", "card", "own_cards"), 0.6)  # by each other, or dimmed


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
    boxes: dict[str, Box]
    values: Screen


def check(profile: Profile, shots: Iterable[Shot]) -> tuple[Report, ReadFrame | None]:
    """Also gives the frame that shows the most, if a table was found."""
    agent, tally = Agent("check", [profile]), _Score()
    notebook = GlyphStore(railbird_home()).read(
        profile.name
    )  # what is added to it here is not kept
    tables: dict[str, _Table]
    tables = defaultdict(lambda: _Table(Session(profile, notebook=notebook), tally))
    frames = in_view = 0
    for shot in shots:
        for stream, frame in agent.watch(shot):
            tables[stream].feed(frame)
        frames, in_view = frames + 1, in_view + bool(agent.in_view)
    cut_off = [tables[stream].close(frame) for stream, frame in agent.close()]
    hands = [result for _, result in tally.hands]
    verified = sum(hand.status is Status.VERIFIED for hand in hands)
    fields = [tally.result(field) for field in profile.fields()] if in_view else []
    fields.sort(key=lambda result: (not result.fails, -result.contradicted, -result.unreadable))
    counts = frames, in_view, verified, len(hands) - verified
    report = Report(profile.name, *counts, any(cut_off), hands, fields)
    return report, tally.fullest


class _Score:
    def __init__(self) -> None:
        self.hands: list[tuple[Hand, HandResult]] = []
        self.fullest: ReadFrame | None = None
        self._ms = 0
        self._unreadable_ms: Counter[str] = Counter()
        self._shown: set[str] = set()

    def add_time(self, values: Screen, ms: int) -> None:
        self._ms += ms if values else 0
        for field, value in values.items():
            is_behind_label = field.endswith(".name") and values.get(field[:-4] + "label")
            if value is None and not is_behind_label:
                self._unreadable_ms[field] += ms
            elif value:
                self._shown.add(field)

    def add_scene(self, scene: ReadFrame) -> None:
        if not self.fullest or _fullness(scene) > _fullness(self.fullest):
            self.fullest = ReadFrame(scene.picture.copy(), scene.boxes, scene.values)

    def add_hand(self, hand: Hand, evidence: Evidence | None) -> None:
        doubt_ms = None
        if evidence:
            reached = [batch for batch in evidence.batches if batch.seq <= evidence.doubt_seq]
            doubt_ms = (reached or evidence.batches[:1])[-1].time_ms
        self.hands.append((hand, HandResult(hand.hand_id, hand.status, hand.problems, doubt_ms)))

    def result(self, field: str) -> FieldResult:
        blamed = [hand for hand, _ in self.hands if is_named(field, hand.problems)]
        overruled = [hand for hand, _ in self.hands if is_named(field, hand.repairs)]
        unreadable = round(self._unreadable_ms[field] / max(1, self._ms), 3)
        fails = bool(blamed) or unreadable > _OFTEN_HIDDEN.get(role(field), _TOLERATED)
        contradicted = len({hand.id for hand in blamed + overruled})
        return FieldResult(field, unreadable, contradicted, field in self._shown, fails)


class _Table:
    def __init__(self, session: Session, tally: _Score) -> None:
        self._session, self._tally = session, tally
        self._screen: Screen = {}
        self._seen_ms = 0

    def feed(self, frame: Frame) -> None:
        self._tally.add_time(self._screen, max(1, frame.time_ms - self._seen_ms))
        self._seen_ms = frame.time_ms
        for output in self._session.feed(frame):
            if isinstance(output.record, Hand):
                self._tally.add_hand(output.record, output.evidence)
        self._screen = reduce(after, self._session.batches, self._screen)
        if canvas := self._session.ocr.canvas:
            self._tally.add_scene(ReadFrame(canvas.picture, canvas.boxes, self._screen))

    def close(self, last: Frame) -> bool:
        """Whether a hand was still in play. That it is partial says nothing of the profile."""
        hands = self._tally.hands
        before = len(hands)
        self.feed(last)
        if is_cut_off := len(hands) > before and hands[-1][1].status is Status.PARTIAL:
            hands.pop()
        return is_cut_off


def is_named(field: str, sentences: Iterable[str]) -> bool:
    wordings = [describe_field(field)]
    if role(field) == "card":
        wordings.append(f"card of seat {field.partition('.')[0]} ")
    return any(words in sentence.lower() for words in wordings for sentence in sentences)


def _fullness(scene: ReadFrame) -> int:
    return sum(value != "" for value in scene.values.values())
