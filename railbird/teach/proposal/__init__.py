"""A first guess at a table's boxes and rules, from the text and cards in a few frames."""

from collections.abc import Callable, Sequence

from glyphs.image.geometry import Box, Pixels, bounds
from railbird.teach.copying import fill_gaps
from railbird.teach.draft import ProfileDraft, SeatPart
from railbird.teach.proposal.buttons import propose_buttons
from railbird.teach.proposal.cards import propose_cards
from railbird.teach.proposal.chips import propose_amounts, propose_rules
from railbird.teach.proposal.seats import propose_empty_seats, propose_labels, propose_seats
from railbird.teach.proposal.text_lines import TextLine, find_text_lines
from railbird.teach.recordings import of_the_table, spread

_FRAMES_READ = 7
_FRAMES_SEARCHED = 40
_USUAL_LINE = 10  # pixels
_MARGIN = 0.15  # of half the table's width
_COPIED: tuple[SeatPart, ...] = ("card1", "card2", "label", "bet", "marker")


def propose(
    draft: ProfileDraft, stills: Sequence[Pixels], on_progress: Callable[[float], None]
) -> None:
    """Replace the draft's boxes by those found within its area."""
    area = draft.area
    frames = spread(of_the_table([still[area.slices] for still in stills]), _FRAMES_SEARCHED)
    lines: list[TextLine] = []
    for index, frame in enumerate(read := spread(frames, _FRAMES_READ)):
        lines += find_text_lines(frame, index)
        on_progress((index + 1) / (len(read) + 2))

    draft.centre, draft.is_proposed = {}, True
    draft.seats, stacks = propose_seats(lines, len(read))
    propose_cards(draft, frames, stacks[0].size if stacks else _USUAL_LINE)
    if stacks:
        propose_amounts(draft, lines, stacks)
        propose_labels(draft, lines)
        propose_buttons(draft, frames, stacks[0].size)
        propose_empty_seats(draft, lines)
        propose_rules(draft, stacks)
    for name in _COPIED:
        fill_gaps(draft, name)
    for marked in draft.all_marked():
        marked.box = marked.box.moved(area.x, area.y)
    if len(draft.seats) > 1 and area == bounds(stills[0]):
        draft.area = _round_the_table(draft, area)


def _round_the_table(draft: ProfileDraft, frame: Box) -> Box:
    """As far to one side of the board as to the other, for seats that were empty."""
    hull, centre = (
        Box.around(marked.box for marked in draft.all_marked()),
        draft.table_centre().real,
    )
    reach = round(max(centre - hull.x, hull.right - centre))
    wanted = hull._replace(x=round(centre) - reach, width=2 * reach).grown(round(_MARGIN * reach))
    return wanted.clipped(frame)
