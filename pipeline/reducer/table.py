"""The reducer of one table: field events in, records out.

It keeps the field events of the current hand, and for each frame

1. asks whether another hand has begun (`boundary`), and if so judges the old one (`judge`);
2. tells subscribers what is already certain of the hand in play (`live`);
3. judges that hand early if the stacks look paid out;
4. lets go of the finished hands that need no later witness (`pending`).

The state is plain data, so one job can put it down and another pick it up.
"""

from collections.abc import Container
from typing import NamedTuple

import msgspec
from msgspec import Struct

from pipeline.messages import FieldBatch, Sight
from pipeline.poker.records import Hand, Record, Status
from pipeline.reducer.config import TableConfig
from pipeline.reducer.emit.evidence import Evidence
from pipeline.reducer.emit.live import Commentary, announce, untold
from pipeline.reducer.observe.roster import Roster
from pipeline.reducer.observe.timeline import Moment, Screen, Timeline, after
from pipeline.reducer.observe.view import BOARD, is_idle, is_opening, number_of, with_cards
from pipeline.reducer.previous_hands import Past
from pipeline.reducer.prove.bystanders import maybe_dealt_in
from pipeline.reducer.prove.confirmed_readings import ConfirmedReading
from pipeline.reducer.prove.judge import Verdict, abandoned, judge, unproved
from pipeline.reducer.prove.occupancy import Occupancy
from pipeline.reducer.prove.pending import Finished, Pending
from pipeline.reducer.segment.boundary import Boundary
from pipeline.reducer.segment.number import Neighbours, Number, find_number, is_next
from pipeline.reducer.segment.pause import Pause

MAX_BATCHES = 3000  # a ten-handed hand at 30 frames a second has a few hundred
MAX_EVENTS = 10_000  # and about a thousand of these
_GLIMPSE_MS = 1000
_EARLY_TRIES = 4
_ANNOUNCING_TRIES = 100


class Output(NamedTuple):
    record: Record
    evidence: Evidence | None = None
    testimony: tuple[ConfirmedReading, ...] = ()
    """Of a verified hand."""


class _Told(NamedTuple):
    record: Record
    is_late: bool
    """Whether it is of a hand that is over."""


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
    """A hand that only the next one's stacks or number can still prove."""
    pending: Pending = msgspec.field(default_factory=Pending)
    occupancy: Occupancy = msgspec.field(default_factory=Occupancy)
    past: Past = Past()
    roster: Roster = msgspec.field(default_factory=Roster)

    @property
    def oldest_needed_seq(self) -> int:
        """Frames from here on may be wanted as evidence."""
        if self.pending.hands:
            return self.pending.hands[0].evidence.batches[0].seq
        episode = self.waiting or self.current
        return episode.batches[0].seq if episode.batches and not episode.done else episode.end.seq


class Reducer:
    def __init__(
        self, scribe: TableConfig, state: ReducerState | None = None, checked: Container[str] = ()
    ) -> None:
        """The `checked` fields were read by a person, and need no second witness."""
        self.state = state or ReducerState()
        self._scribe, self._checked = scribe, checked
        self._is_cash = scribe.rules.cash

    def feed(self, batch: FieldBatch) -> list[Output]:
        self.state.roster.hear(batch.rereadings)
        output = self._step(batch)
        self.state.occupancy.follow(self.state.screen, batch)
        finished = self._finished(batch)
        # Whatever is told of a later hand comes after the end of an earlier one, if it can.
        ending = max((n for n, (_, is_late) in enumerate(output, 1) if is_late), default=0)
        records = [Output(record) for record, _ in output]
        return [*records[:ending], *finished, *records[ending:]]

    def abandon_hand(self, batch: FieldBatch) -> list[Output]:
        """After `feed` has raised on this batch: write the hand down as partial, and go on."""
        state, episode = self.state, self.state.waiting or self.state.current
        if not episode.done and _shows_play(episode):
            self._finish(episode, abandoned(episode.timeline(), episode.boundary, self._scribe))
        if state.waiting is None:
            pause = Pause(was_dealt=True)
            state.current = Episode(state.screen, end=episode.end, pause=pause, done=True)
        state.waiting = None
        return self._finished(batch)

    def _step(self, batch: FieldBatch) -> list[_Told]:
        state, episode = self.state, self.state.current
        before, state.screen = state.screen, after(state.screen, batch)
        episode.add(batch)
        began = self._next_hand(before, episode.end)
        if began or episode.is_overlong:
            return self._turn_page(began or episode.end, batch)
        if batch.sight is Sight.CLOSED:
            episode.batches.pop()
            return [*self._release_waiting(), *self._conclude(episode, is_last=True)]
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

    def _turn_page(self, began: Moment, latest: FieldBatch) -> list[_Told]:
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
            output += self._step(batch)
        return output

    def _release_waiting(self) -> list[_Told]:
        old, new = self.state.waiting, self.state.current
        if old is None:
            return []
        opening, following = None, new.boundary.number
        if not self._is_cash and is_next(old.boundary.number, following):
            screens = (snapshot.screen for snapshot in new.timeline().snapshots)
            opening = next(filter(is_opening, screens), None)
        told, self.state.waiting = self._conclude(old, following, opening), None
        return told

    def _comment(self, before: Screen, number: str | None) -> list[_Told]:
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
        return [_Told(record, is_late=False) for record in records]

    def _may_announce(self) -> bool:
        """In the first round of betting, unless the table has stalled there."""
        screen = self.state.screen
        if self.state.current.announcing_tries >= _ANNOUNCING_TRIES:
            return False
        if self._is_cash:
            return len(with_cards(screen)) > 1 and not screen.get(BOARD[0])
        return is_opening(screen)

    def _try_early(self) -> list[_Told]:
        episode = self.state.current
        if self._is_cash:
            idle = episode.pause.has_lasted(episode.end.time_ms)
        else:
            idle = is_idle(self.state.screen) and _shows_play(episode)
        if not idle or episode.early_tries >= _EARLY_TRIES:
            return []
        episode.early_tries += 1
        verdict = self._judge(episode)
        return self._finish(episode, verdict) if verdict.hand.status is Status.VERIFIED else []

    def _conclude(
        self,
        episode: Episode,
        following: str | None = None,
        next_opening: Screen | None = None,
        is_last: bool = False,
    ) -> list[_Told]:
        if episode.done or not _shows_play(episode):
            return []
        verdict = self._judge(episode, following)
        if verdict.hand.status is Status.PARTIAL and next_opening is not None:
            second = self._judge(episode, following, next_opening)
            verdict = second if second.hand.status is Status.VERIFIED else verdict
        if is_last and _was_a_glimpse(episode, verdict.hand):
            return []
        return self._finish(episode, verdict)

    def _judge(
        self, episode: Episode, following: str | None = None, next_opening: Screen | None = None
    ) -> Verdict:
        timeline = episode.timeline()
        number = self._number(episode, timeline, following)
        return judge(timeline, number, self.state.past, self._scribe, next_opening)

    def _number(self, episode: Episode, timeline: Timeline, following: str | None) -> Number:
        past, boundary = self.state.past, episode.boundary
        is_counted = past.counts_hands or "game" in timeline.fields()
        is_checked = "hand" in self._checked or "game" in self._checked
        neighbours = Neighbours(boundary.previous_number, following, past.number)
        return find_number(
            timeline, boundary, neighbours if is_counted and not is_checked else None
        )

    def _finish(self, episode: Episode, verdict: Verdict) -> list[_Told]:
        state, episode.done = self.state, True
        seq = episode.batches[-1].seq if verdict.doubt_seq is None else verdict.doubt_seq
        evidence = Evidence(episode.before, [*episode.batches], episode.end, seq, state.past)
        state.pending.add(verdict, evidence, state.occupancy, self._checked)
        state.past = verdict.past or state.past
        if verdict.hand.status is Status.PARTIAL:
            return []
        records = untold(episode.commentary, verdict.hand, self._scribe)
        return [_Told(record, is_late=True) for record in records]

    def _finished(self, batch: FieldBatch) -> list[Output]:
        state, output = self.state, []
        is_last = batch.sight is Sight.CLOSED
        for done in state.pending.release(state.past, state.occupancy, batch.time_ms, is_last):
            state.past = state.past.doubting(done.winners) if done.winners else state.past
            output += self._records(done)
        return output

    def _records(self, done: Finished) -> list[Output]:
        hand = self.state.roster.settle(done.hand)
        if not done.is_verified:
            return [Output(hand, done.evidence)]
        return [Output(self._scribe.story(hand)[-1]), Output(hand, testimony=done.testimony)]


def judge_again(evidence: Evidence, scribe: TableConfig, checked: Container[str]) -> list[Output]:
    """The hands in some kept readings, of which a person has corrected the `checked` fields."""
    episode = Episode(evidence.before, boundary=Boundary(number_of(evidence.before)))
    reducer = Reducer(scribe, ReducerState(evidence.before, episode, past=evidence.past), checked)
    closing = FieldBatch(*evidence.end, sight=Sight.CLOSED)
    found = []
    for output in (out for batch in (*evidence.batches, closing) for out in reducer.feed(batch)):
        if isinstance(hand := output.record, Hand):
            hidden = set(evidence.hidden) - {seat.seat for seat in hand.seats}
            if hidden and hand.status is Status.VERIFIED:
                hand = unproved(hand, maybe_dealt_in(min(hidden)), keeps_play=False)
                output = Output(hand, evidence)
            found.append(output)
    return found


def _was_a_glimpse(episode: Episode, hand: Hand) -> bool:
    """Too short to tell who played, so the store could not match it to the next agent's record."""
    return not hand.seats and episode.end.time_ms - episode.batches[0].time_ms < _GLIMPSE_MS


def _shows_play(episode: Episode) -> bool:
    """Whether anyone held cards; an empty table is no hand."""
    return any(
        event.value and event.field.endswith(".card1")
        for batch in episode.batches
        for event in batch.events
    )
