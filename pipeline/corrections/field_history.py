"""One field through a hand's kept frames: which of them a correction is about, and if it fits."""

from bisect import bisect_right
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from glyphs.errors import RailbirdError
from glyphs.image.geometry import Pixels
from glyphs.image.lines import Line
from glyphs.learning.fonts.strip import is_same_writing
from glyphs.learning.samples import Sample, SampleVerdict
from glyphs.match.examples import EXACT, worst_spot
from glyphs.profile.spec import Profile
from glyphs.reader import table_reader
from glyphs.values.field import AMOUNTS, BOARD, Field, Role, format_value
from pipeline.corrections.evidence import Kept
from pipeline.reading.canvas import Canvas, pictures
from pipeline.reading.table_view import TableView
from pipeline.reducer.emit.evidence import Evidence, parse_screen
from pipeline.reducer.observe.screen import Screen, is_face
from pipeline.reducer.observe.timeline import Moment, Timeline, has_lasted
from pipeline.reducer.prove.wording import describe_field

_DEALT_AFTER = {BOARD[3]: BOARD[2], BOARD[4]: BOARD[3]}
_PLAY = {*AMOUNTS, Role.LABEL}


class _Frame(NamedTuple):
    moment: Moment
    screen: Screen
    crop: Pixels | None
    """None if the picture was not kept."""
    line: Line | None


class FieldHistory:
    def __init__(self, kept: Kept, profile: Profile, readings: Evidence, field: Field) -> None:
        self._kept, self._field, self._reader = kept, field, table_reader(profile)
        self._spec, self._end = profile.fields[field], readings.end
        observations = Timeline.of(
            parse_screen(readings.before), readings.batches, readings.end
        ).observations
        seqs = [observation.moment.seq for observation in observations]
        frames = {s.moment.seq: _Frame(s.moment, s.screen, None, None) for s in observations}
        for frame, canvas in pictures(kept.frames):
            if canvas and seqs[0] <= frame.seq <= readings.end.seq:
                screen = observations[bisect_right(seqs, frame.seq) - 1].screen
                moment = Moment(frame.seq, frame.time_ms)
                frames[frame.seq] = _Frame(moment, screen, *self._looks(self._view(canvas)))
        self._frames = [frames[seq] for seq in sorted(frames)]

    def reading(self, seq: int) -> str | None:
        return format_value(self._frames[self._index(seq)].screen[self._field])

    def spans(self, seq: int, value: str) -> list[tuple[Moment, Moment | None]]:
        """Around this frame, for as long as the field reads the same and looks the same.

        A card that was not seen to appear has one for each moment at which it may have been dealt,
        the latest first.
        """
        at, was, frames = self._index(seq), self.reading(seq), self._frames
        shown = frames[at].screen[self._field]
        span = run = self._around(at, lambda screen: screen.get(self._field, 0) == shown)
        # A card or a name that was read as another stays itself, however it is lit or hidden.
        if was and (is_face(was) or self._field.role is Role.NAME):
            same = (was, None) if is_face(was) else (was, None, "")  # a name may blink
            span = self._around(at, lambda screen: screen.get(self._field) in same)
        else:
            span = range(self._last_alike(at, run[0]), self._last_alike(at, run[-1]) + 1)
        starts = [span.start]
        if is_face(value) and not was:
            if was is None and len(span) == 1:  # it never looks the same twice
                span = run
            was_seen_to_appear = was == "" and span.start > run.start
            span = self._while_dealt(at, span)
            moves = [] if was_seen_to_appear else self._moves(range(at, span.start, -1))
            starts = [*moves, span.start]
        stop = frames[span.stop].moment if frames[span.stop :] else None
        return [(frames[start].moment, stop) for start in starts]

    def objection(self, seq: int, value: str) -> str | None:
        title, was = describe_field(self._field), self.reading(seq)
        if was is not None:
            return f"In this frame, {title} reads as {was or 'blank'}, not {value or 'blank'}."
        if is_face(value) and (other := self._opinion_on(seq, value)) not in (None, value):
            return f"In this frame, {title} looks more like {other} than {value}."
        return None

    def sample(self, seq: int, value: str, text: str) -> Sample | None:
        """What glyphs could be learned from."""
        if is_face(value):
            crop = self._view_at(seq).crop(self._field)
            # A slip of the finger, or a picture of what covered the card, would misread later
            # hands. So it counts as one hand's reading, unless the picture bears it out.
            verdict = (
                SampleVerdict.TAUGHT
                if self._opinion_on(seq, value) == value
                else SampleVerdict.CONFIRMED
            )
            return replace(Sample.of(self._field, crop, value), verdict=verdict)
        line = self._frames[self._index(seq)].line
        is_spelt = value and self._field.role is not Role.LABEL  # a label is chosen, not typed
        if not (line and is_spelt):
            return None
        return replace(Sample.of(self._field, line, text), verdict=SampleVerdict.TAUGHT)

    def _opinion_on(self, seq: int, card: str) -> str | None:
        reader, picture, boxes = self._view_at(seq)
        return reader.opinion_on(picture, self._field, boxes[self._field], card)

    def _index(self, seq: int) -> int:
        for index, frame in enumerate(self._frames):
            if frame.moment.seq == seq and frame.crop is not None and self._field in frame.screen:
                return index
        raise RailbirdError(f"no picture of {describe_field(self._field)} is kept of frame {seq}")

    def _view_at(self, seq: int) -> TableView:
        return self._view(next(c for f, c in pictures(self._kept.frames) if c and f.seq == seq))

    def _view(self, canvas: Canvas) -> TableView:
        return TableView(self._reader, canvas.picture, canvas.boxes(self._reader.profile))

    def _looks(self, view: TableView) -> tuple[Pixels, Line | None]:
        crop = view.picture[view.boxes[self._field].slices].copy()
        return crop, view.line(self._field) if self._spec.is_written else None

    def _around(self, at: int, holds: Callable[[Screen], bool]) -> range:
        breaks = [index for index, frame in enumerate(self._frames) if not holds(frame.screen)]
        start = max((index + 1 for index in breaks if index < at), default=0)
        return range(
            start, min((index for index in breaks if index > at), default=len(self._frames))
        )

    def _last_alike(self, at: int, limit: int) -> int:
        """Towards the limit. Something that merely passes over the field is no change."""
        last, step = at, 1 if limit > at else -1
        for index in range(at + step, limit + step, step):
            if self._is_alike(self._frames[at], self._frames[index]):
                last = index
                continue
            first, final = sorted((last + step, index))
            end = self._frames[final + 1].moment if self._frames[final + 1 :] else self._end
            if has_lasted(self._frames[first].moment, end):
                break
        return last

    def _is_alike(self, one: _Frame, other: _Frame) -> bool:
        if one.crop is None or other.crop is None or one.crop.shape != other.crop.shape:
            return False
        if one.line and other.line and is_same_writing(one.line.coverage, other.line.coverage):
            return True  # on a seat's plate that lights up
        return worst_spot(one.crop.astype(int) - other.crop) <= EXACT

    def _while_dealt(self, at: int, span: range) -> range:
        here, earlier = self._frames[at].screen, _DEALT_AFTER.get(self._field)
        if earlier is None:
            return span
        if here.get(earlier) == "":
            raise RailbirdError(
                f"{describe_field(self._field)} cannot have been dealt in this frame, which has no "
                f"{describe_field(earlier)}: go to a later frame, or correct that card first"
            )
        dealt = self._around(at, lambda screen: screen.get(earlier) != "")
        return range(max(span.start, dealt.start), min(span.stop, dealt.stop))

    def _moves(self, indices: range) -> list[int]:
        """The frames in which chips moved, or a label changed."""

        def play(index: int) -> Screen:
            return {f: v for f, v in self._frames[index].screen.items() if f.role in _PLAY}

        return [index for index in indices if play(index) != play(index - 1)]
