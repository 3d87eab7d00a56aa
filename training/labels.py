"""What the table network should answer for a canvas."""

import numpy as np

from glyphs.discover.shapes import FARTHEST, MEASURES, Part

IGNORED = -1
_WHOLE, _HIDDEN = 0.88, 0.35  # shares of a line that show


def labels(canvas, step):
    """The part in each cell of `step` pixels, and its measures."""
    marks = np.asarray(canvas.marks)
    parts = marks[step // 2 :: step, step // 2 :: step].astype(np.int64)
    parts[parts >= len(Part)] = Part.NOTHING
    measures = np.zeros((MEASURES, *parts.shape), np.float32)
    down, across = ((np.arange(count) + 0.5) * step for count in parts.shape)
    for mark, (part, left, right, y, height) in enumerate(canvas.lines, len(Part)):
        top, first = max(0, round(y - height / 2)), max(0, round(left))
        shown = marks[top : max(0, round(y + height / 2)), first : max(0, round(right))] == mark
        if not shown.any():
            continue
        share = shown.sum() / (round(height) * max(1, round(right) - round(left)))
        columns = np.flatnonzero(shown.any(axis=0))
        left, right = first + columns[0], first + columns[-1] + 1
        rows = np.abs(down - y) <= max(step / 2, height * 0.3)
        cells = np.outer(rows, np.abs(across - (left + right) / 2) <= max(step, right - left) / 2)
        parts[cells] = part if share > _HIDDEN else IGNORED
        row, column = np.nonzero(cells)
        ends = np.minimum([across[column] - left, right - across[column]], FARTHEST * step)
        measures[:3, cells] = np.vstack([ends, y - down[row]]) / step
        measures[3:, cells] = [[np.log(height / step)], [share < _WHOLE]]
    return parts, measures
