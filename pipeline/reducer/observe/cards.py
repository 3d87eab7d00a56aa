"""The cards of a hand. The rules cannot prove them, so their readings must agree across frames."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from pipeline.poker.ranks import Ranking, rank_hand
from pipeline.reducer.deal.first_bets import Doubt
from pipeline.reducer.observe.timeline import Timeline
from pipeline.reducer.observe.view import BACK, BOARD, MIDDLE, is_face, is_zero


class Cards(NamedTuple):
    board: tuple[str, ...]
    holes: dict[int, tuple[str, ...]]
    rankings: dict[int, Ranking]
    """Of the hole cards that are known and were not thrown away, if the board is complete."""
    doubts: list[Doubt]


def find_cards(timeline: Timeline, seats: Sequence[int]) -> Cards:
    doubts = []

    def card(field: str, place: str) -> str | None:
        faces = timeline.agreed(field, is_face)
        if len(faces) > 1:
            problem = f"{place} was read as both {' and '.join(faces[:2])}."
            doubts.append(Doubt(problem, first_seen(timeline, field, faces[1])))
        return faces[0] if len(faces) == 1 else None

    last = len(timeline.snapshots) - 1
    places = [card(field, f"Board card {number}") for number, field in enumerate(BOARD, 1)]
    board = tuple(filter(None, places[: places.index(None)] if None in places else places))
    if any(places[len(board) :]) and not doubts:
        doubts.append(Doubt(f"Board card {len(board) + 1} could not be read.", last))
    holes = {}
    for seat in seats:
        hole = [card(f"{seat}.card{number}", f"A card of seat {seat}") for number in (1, 2)]
        if all(hole):
            holes[seat] = tuple(filter(None, hole))
        elif any(hole) and not _shows_one(timeline, seat, hole.index(None) + 1):
            doubts.append(Doubt(f"Only one card of seat {seat} could be read.", last))
    counts = Counter([*board, *(card for hole in holes.values() for card in hole)])
    repeated = [card for card, count in counts.items() if count > 1]
    doubts += [Doubt(f"The card {card} was seen in two places.", last) for card in repeated]
    complete = len(board) == len(BOARD) and not repeated
    shown = (seat for seat in holes if complete and not _threw_away(timeline, seat))
    rankings = {seat: rank_hand(holes[seat] + board) for seat in shown}
    return Cards(board, holes, rankings, doubts)


def _threw_away(timeline: Timeline, seat: int) -> bool:
    """Whether cards that were dealt face up, to the client's own player, went before the pot."""
    runs = [run for run in timeline.runs(f"{seat}.card1") if run.steady and run.value is not None]
    if not runs or runs[-1].value or any(run.value == BACK for run in runs):
        return False
    screen = timeline.snapshots[runs[-1].snapshots.start].screen
    return any(not is_zero(screen.get(field) or "") for field in MIDDLE)


def _shows_one(timeline: Timeline, seat: int, other: int) -> bool:
    """Whether a player turned one card up and plainly left the other down."""
    runs = [run for run in timeline.runs(f"{seat}.card{other}") if run.steady]
    up = next(run for run in timeline.runs(f"{seat}.card{3 - other}") if is_face(run.value))
    down = timeline.run_at(f"{seat}.card{other}", up.snapshots[-1])
    return (
        down.value == BACK
        and down.snapshots[-1] >= up.snapshots[-1]
        and all(run.value is not None for run in runs)
    )


def first_seen(timeline: Timeline, field: str, value: str) -> int:
    return next(run.snapshots.start for run in timeline.runs(field) if run.value == value)
