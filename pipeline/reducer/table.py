"""The reducer of one table: field events in, records out.

It keeps the field events of the current hand, and for each frame

1. asks whether another hand has begun (`boundary`), and if so judges the old one (`judge`);
2. tells subscribers what is already certain of the hand in play (`live`);
3. judges that hand early if the stacks look paid out, and lets it go if it is proved.

The state is plain data, so one job can put it down and another pick it up.
"""

from typing import NamedTuple

import msgspec
from msgspec import Struct

from pipeline.poker.records import Hand, Record, Status
from pipeline.reducer.boundary import Boundary
from pipeline.reducer.cash.pause import Pause
from pipeline.reducer.judge import Verdict, judge
from pipeline.reducer.live import Commentary, announce, untold
from pipeline.reducer.number import find_number, is_next
from pipeline.reducer.past import Past
from pipeline.reducer.scribe import Scribe
from pipeline.reducer.testimony import Testimony
from pipeline.reducer.timeline import Moment, Screen, Timeline, after
from pipeline.reducer.view import BOARD, is_idle, is_opening, number_of, with_cards
from pipeline.streams.messages import FieldBatch, Sight

MAX_BATCHES = 3000  # a ten-handed hand at 30 frames a second has a few hundred
MAX_EVENTS = 10_000  # and about a thousand of these
_GLIMPSE_MS = 1000
_EARLY_TRIES = 4
_ANNOUNCING_TRIES = 100


class Evidence(Struct, frozen=True):
    """What was read of a partial hand."""

    before: Screen
    batches: list[FieldBatch]
    end: Moment
    doubt_seq: int


class Output(NamedTuple):
    record: Record
    evidence: Evidence | None = None
    testimony: tuple[Testimony, ...] = ()
    """Of a verified hand."""


class Episode(Struct):
    """The frames that belong to one hand."""

    before: Screen = msgspec.field(default_factory=dict)
    batches: list[FieldBatch] = msgspec.field(default_factory=list)
    end: Moment = Moment(0, 0)
    boundary: Boundary = msgspec.field(default_factory=Boundary)
    pause: Pause = msgspec.field(default_factory=Pause)
    commentary: Commentary | None = None
    events: int = 0
    announcing_tries: int = 0
    early_tries: int = 0
    done: bool = False

    @property
    def is_overlong(self) -> bool:
        return len(self.batches) > MAX_BATCHES or self.events > MAX_EVENTS

    def add(self, batch: FieldBatch) -> None:
        self.end = Moment(batch.seq, batch.time_ms)
        if batch.events or batch.sight is not Sight.VISIBLE:
            self.batches.append(batch)
            self.events += len(batch.events)

    def timeline(self) -> Timeline:
        return Timeline(self.before, self.batches, self.end)


class ReducerState(Struct):
    screen: Screen = msgspec.field(default_factory=dict)
    current: Episode = msgspec.field(default_factory=Episode)
    waiting: Episode | None = None
    """A hand that only the next one's stacks can still prove."""
    past: Past = Past()

    @property
    def oldest_needed_seq(self) -> int:
        """Frames from here on may be wanted as evidence."""
        episode = self.waiting or self.current
        return episode.batches[0].seq if episode.batches and not episode.done else episode.end.seq

    def abandon_hand(self) -> None:
        """Drop the hand in play, and take up the next."""
        boundary = Boundary(previous_number=number_of(self.screen))
        self.current, self.waiting = Episode(before=self.screen, boundary=boundary), None


class Reducer:
    def __init__(self, scribe: Scribe, state: ReducerState | None = None) -> None:
        self.state = state or ReducerState()
        self._scribe = scribe
        self._is_cash = scribe.rules.cash

    def feed(self, batch: FieldBatch) -> list[Output]:
        state, episode = self.state, self.state.current
        before, state.screen = state.screen, after(state.screen, batch)
        episode.add(batch)
        began = self._next_hand(before, episode.end)
        if began or episode.is_overlong:
            return self._turn_page(began or episode.end, batch)
        if batch.sight is Sight.CLOSED:
            episode.batches.pop()
            earlier, last = self._release_waiting(), self._conclude(episode)
            return earlier if _was_a_glimpse(episode, last) else earlier + last
        if episode.done and not episode.boundary.is_in_doubt:
            # Nothing so far can belong to the next hand, however long the table now stands.
            episode.before, episode.batches, episode.events = state.screen, [], 0
        number = episode.boundary.number
        if episode.done or not state.screen or (number is None and "hand" in state.screen):
            return []
        return [*self._release_waiting(), *self._comment(before, number), *self._try_early()]

    def _next_hand(self, before: Screen, now: Moment) -> Moment | None:
        episode, screen = self.state.current, self.state.screen
        if not self._is_cash:
            return episode.boundary.next_hand(before, screen, now)
        if not episode.pause.was_dealt:
            episode.boundary.await_deal(screen)
        began = episode.boundary.next_hand(before, screen, now)
        is_over = episode.pause.is_over(before, screen, now.time_ms, self._scribe.display.lag_ms)
        return began or (now if is_over else None)

    def _turn_page(self, began: Moment, latest: FieldBatch) -> list[Output]:
        state, old = self.state, self.state.current
        output = self._release_waiting()
        moved = [batch for batch in old.batches if batch.seq >= began.seq]
        old.batches, old.end = old.batches[: len(old.batches) - len(moved)], began
        screen, lingering = old.before, old.boundary.previous_number
        for batch in old.batches:
            screen = after(screen, batch)
            lingering = number_of(screen) or lingering
        lingering = old.boundary.number or lingering
        state.waiting = None if old.done else old
        state.screen = screen
        boundary = Boundary(previous_number=lingering)
        state.current = Episode(before=screen, boundary=boundary)
        for batch in moved if latest in moved else [*moved, latest]:
            output += self.feed(batch)
        return output

    def _release_waiting(self) -> list[Output]:
        old, self.state.waiting = self.state.waiting, None
        if old is None:
            return []
        new = self.state.current
        opening = None
        if not self._is_cash and is_next(old.boundary.number, new.boundary.number):
            screens = (snapshot.screen for snapshot in new.timeline().snapshots)
            opening = next(filter(is_opening, screens), None)
        return self._conclude(old, opening)

    def _comment(self, before: Screen, number: str | None) -> list[Output]:
        state, episode = self.state, self.state.current
        records: list[Record] = []
        if episode.commentary is None and self._may_announce():
            episode.announcing_tries += 1
            if opened := announce(episode.timeline(), number, state.past, self._scribe):
                episode.commentary, record = opened
                records.append(record)
        elif not episode.batches or episode.batches[-1].seq != episode.end.seq:
            return []
        if episode.commentary:
            now_ms = episode.end.time_ms
            records += episode.commentary.follow(before, state.screen, now_ms, self._scribe)
        return [Output(record) for record in records]

    def _may_announce(self) -> bool:
        """In the first round of betting, unless the table has stalled there."""
        screen = self.state.screen
        if self.state.current.announcing_tries >= _ANNOUNCING_TRIES:
            return False
        if self._is_cash:
            return len(with_cards(screen)) > 1 and not screen.get(BOARD[0])
        return is_opening(screen)

    def _try_early(self) -> list[Output]:
        episode = self.state.current
        if self._is_cash:
            idle = episode.pause.has_lasted(episode.end.time_ms)
        else:
            idle = is_idle(self.state.screen) and _shows_play(episode)
        if not idle or episode.early_tries >= _EARLY_TRIES:
            return []
        episode.early_tries += 1
        verdict = self._judge(episode)
        return self._publish(episode, verdict) if verdict.hand.status is Status.VERIFIED else []

    def _conclude(self, episode: Episode, next_opening: Screen | None = None) -> list[Output]:
        if episode.done or not _shows_play(episode):
            return []
        verdict = self._judge(episode)
        if verdict.hand.status is Status.PARTIAL and next_opening is not None:
            second = self._judge(episode, next_opening)
            verdict = second if second.hand.status is Status.VERIFIED else verdict
        return self._publish(episode, verdict)

    def _judge(self, episode: Episode, next_opening: Screen | None = None) -> Verdict:
        timeline = episode.timeline()
        number = find_number(timeline, episode.boundary)
        return judge(timeline, number, self.state.past, self._scribe, next_opening)

    def _publish(self, episode: Episode, verdict: Verdict) -> list[Output]:
        hand, episode.done = verdict.hand, True
        if verdict.doubt_seq is not None:
            evidence = Evidence(episode.before, episode.batches, episode.end, verdict.doubt_seq)
            return [Output(hand, evidence)]
        self.state.past = verdict.past or self.state.past
        records = untold(episode.commentary, hand, self._scribe)
        return [*map(Output, records), Output(hand, testimony=verdict.testimony)]


def _was_a_glimpse(episode: Episode, outputs: list[Output]) -> bool:
    """Too short to tell who played, so the store could not match it to the next agent's record."""
    is_nameless = any(isinstance(record, Hand) and not record.seats for record, *_ in outputs)
    return is_nameless and episode.end.time_ms - episode.batches[0].time_ms < _GLIMPSE_MS


def _shows_play(episode: Episode) -> bool:
    """Whether anyone held cards; an empty table is no hand."""
    return any(
        event.value and event.field.endswith(".card1")
        for batch in episode.batches
        for event in batch.events
    )
