"""The dealer button is a small round thing that comes and goes at several seats."""

from collections.abc import Sequence

import numpy as np

from glyphs.image.blobs import find_blobs
from glyphs.image.geometry import Box, Pixels
from railbird.teach.draft import MarkedBox, ProfileDraft, middle
from railbird.teach.proposal.seats import nearest_seat
from railbird.teach.recordings import spread

_FRAMES = 12
_CHANGED = 30


def propose_buttons(draft: ProfileDraft, frames: Sequence[Pixels], line: int) -> None:
    """`line` is the height of a stack's figures."""
    stack = np.array(spread(frames, _FRAMES))
    varies = np.ptp(stack, axis=0).max(axis=2) > _CHANGED
    taken = [marked.box for marked in draft.all_marked()]
    for bet in (seat["bet"].box for seat in draft.seats if "bet" in seat):
        taken.append(bet._replace(x=bet.x - line, width=bet.width + 2 * line))  # and its chips
    discs = [
        blob.box
        for blob in find_blobs(varies)[1]
        if 1.2 * line < blob.box.width < 6 * line and 0.7 < blob.box.height / blob.box.width < 1.2
        if 0.66 < blob.area / (blob.box.width * blob.box.height) < 0.88
        if not any(box.overlaps(blob.box) for box in taken)
    ]

    def like(disc: Box) -> list[Box]:
        return [other for other in discs if abs(other.width - disc.width) <= 2]

    centre = draft.table_centre()
    commonest = max(map(like, discs), key=len, default=[])
    for disc in sorted(commonest, key=lambda disc: abs(middle(disc) - centre)):
        nearest_seat(draft, disc).setdefault("marker", MarkedBox(disc.grown(disc.width // 8 + 1)))
