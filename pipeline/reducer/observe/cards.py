"""The cards of a hand. The rules cannot prove them, so their readings must agree across frames."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from glyphs.values.field import BOARD, SEATS, Field
from pipeline.poker.problems import Problem
from pipeline.poker.ranks import Ranking, rank_hand
from pipeline.reducer.doubt import Doubt
from pipeline.reducer.observe.screen import BACK, MIDDLE, is_face, is_zero
from pipeline.reducer.observe.timeline import Timeline


class Cards(NamedTuple):
    board: tuple[str, ...]
    holes: dict[int, tuple[str, ...]]
    rankings: dict[int, Ranking]
    """Of the hole cards that are known and were not thrown away, if the board is complete."""
    doubts: list[Doubt]


def find_cards(timeline: Timeline, seats: Sequence[int]) -> Cards:
    doubts = []

    def card(field: Field, place: str) -> str | None:
        faces = [str(face) for face in timeline.agreed(field, is_face)]
        if len(faces) > 1:
            problem = f"{place} was read as both {' and '.join(faces[:2])}."
            # Another rank may be of another hand. Another suit is a covered pip.
            is_suit = field.seat and len({face[0] for face in faces}) == 1
            code = Problem.CARD_UNREAD if is_suit else Problem.CARD_CONFLICT
            doubts.append(Doubt(code, problem, first_seen(timeline, field, faces[1]), (field,)))
        return faces[0] if len(faces) == 1 else None

    last = len(timeline.observations) - 1
    places = [card(field, f"Board card {number}") for number, field in enumerate(BOARD, 1)]
    board = tuple(filter(None, places[: places.index(None)] if None in places else places))
    if any(places[len(board) :]) and not doubts:
        problem = f"Board card {len(board) + 1} could not be read."
        doubts.append(Doubt(Problem.CARD_UNREAD, problem, last, (BOARD[len(board)],)))
    holes = {}
    for seat in seats:
        hole = [card(field, f"A card of seat {seat}") for field in SEATS[seat].cards]
        if all(hole):
            holes[seat] = tuple(filter(None, hole))
        elif any(hole) and not _shows_one(timeline, *SEATS[seat].cards[:: 1 if hole[0] else -1]):
            problem = f"Only one card of seat {seat} could be read."
            doubts.append(
                Doubt(Problem.CARD_UNREAD, problem, last, (SEATS[seat].cards[hole.index(None)],))
            )
    counts = Counter([*board, *(card for hole in holes.values() for card in hole)])
    repeated = [card for card, count in counts.items() if count > 1]
    doubts += [
        Doubt(Problem.CARD_CONFLICT, f"The card {card} was seen in two places.", last)
        for card in repeated
    ]
    complete = len(board) == len(BOARD) and not repeated
    shown = (seat for seat in holes if complete and not _threw_away(timeline, seat))
    rankings = {seat: rank_hand(holes[seat] + board) for seat in shown}
    return Cards(board, holes, rankings, doubts)


def _threw_away(timeline: Timeline, seat: int) -> bool:
    """Whether cards that were dealt face up, to the client's own player, went before the pot."""
    runs = [run for run in timeline.runs(SEATS[seat].card1) if run.steady and run.value is not None]
    if not runs or runs[-1].value or any(run.value == BACK for run in runs):
        return False
    screen = timeline.observations[runs[-1].observations.start].screen
    if not (screen.get(SEATS[seat].stack) or screen.get(SEATS[seat].label)):
        return False  # the whole seat went, as it does under a cover
    return any(not is_zero(screen.get(field) or "") for field in MIDDLE)


def _shows_one(timeline: Timeline, shown: Field, other: Field) -> bool:
    """Whether a player turned one card up and plainly left the other down."""
    runs = [run for run in timeline.runs(other) if run.steady]
    up = next(run for run in timeline.runs(shown) if is_face(run.value))
    down = timeline.run_at(other, up.observations[-1])
    return (
        down.value == BACK
        and down.observations[-1] >= up.observations[-1]
        and all(run.value is not None for run in runs)
    )


def first_seen(timeline: Timeline, field: Field, value: str) -> int:
    return next(run.observations.start for run in timeline.runs(field) if run.value == value)
