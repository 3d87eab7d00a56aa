"""Asks the table network which part of a poker table each place of a picture shows."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from glyphs.discover.shapes import CELL, LONG_SIDE, SHORT_SIDE, WRITTEN, Part
from glyphs.image.blobs import find_blobs
from glyphs.image.geometry import Box, Floats, Pixels
from glyphs.image.opencv import cv2
from glyphs.ocr.networks import open_network, softmax

_GRID = 32  # the network halves a picture five times
_LIKELY = 0.4


class Patch(NamedTuple):
    box: Box
    odds: float


class FoundLine(NamedTuple):
    left: float
    right: float
    y: float
    height: float
    """Of its digits."""
    cover: float
    """The odds that part of it is hidden."""
    odds: Floats
    """Of each `Part`."""

    @property
    def box(self) -> Box:
        top, width = round(self.y - self.height / 2), round(self.right - self.left)
        return Box(round(self.left), top, max(1, width), max(1, round(self.height)))


def usual_scale(picture: Pixels) -> float:
    """At which the network knows a table that fills the picture."""
    height, width = picture.shape[:2]
    return float((LONG_SIDE * SHORT_SIDE / height / width) ** 0.5)


class PartMap:
    """Every place and box is in the picture's own pixels."""

    def __init__(self, picture: Pixels, scale: float) -> None:
        height, width = (max(1, round(side * scale)) for side in picture.shape[:2])
        method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
        small = cv2.resize(picture, (width, height), interpolation=method)
        padded = np.pad(small, ((0, -height % _GRID), (0, -width % _GRID), (0, 0)))
        network = open_network(Path(__file__).with_name("table.onnx"))
        answer = network.run(None, {"pixels": padded[None]})[0][0]
        self._odds, self._measures = softmax(answer[: len(Part)], axis=0), answer[len(Part) :]
        self._cell = CELL / scale

    def refine(self, others: Sequence["PartMap"]) -> None:
        """By maps at other scales. Lines are too thin to be averaged, so only their roles are."""
        size, written = self._odds.shape[:0:-1], list(WRITTEN)
        total = self._odds.copy()
        for other in others:
            step = self._cell / other._cell
            grid = np.array([[step, 0, (step - 1) / 2], [0, step, (step - 1) / 2]], np.float32)
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            total += np.stack(
                [cv2.warpAffine(odds, grid, size, flags=flags) for odds in other._odds]
            )
        likeness = self._odds[written].sum(axis=0)
        self._odds[written] = total[written] * likeness / total[written].sum(axis=0).clip(1e-6)
        self._odds[[Part.BACK, Part.BUTTON]] = total[[Part.BACK, Part.BUTTON]] / (1 + len(others))

    def patches(self, part: Part, least: float = _LIKELY) -> list[Patch]:
        labels, blobs = find_blobs(self._odds[part] > least)
        return [
            Patch(
                Box(*(round(side * self._cell) for side in box)),
                float(self._odds[part][box.slices][labels[box.slices] == label].max()),
            )
            for label, box, _ in blobs
        ]

    def lines(self, parts: Sequence[Part] = WRITTEN, least: float = _LIKELY) -> list[FoundLine]:
        """Each row of cells on a line describes all of it, so those that agree are one line."""
        likeness = self._odds[list(parts)].sum(axis=0)
        edges = np.diff(likeness > least, axis=1, prepend=False, append=False)
        rows, columns = np.nonzero(edges)
        runs = [
            (float(likeness[row, start:stop].sum()), self._run(row, start, stop, likeness))
            for row, start, stop in zip(rows[::2], columns[::2], columns[1::2], strict=True)
        ]
        groups: list[list[tuple[float, FoundLine]]] = []
        for weight, run in sorted(runs, key=lambda pair: -pair[0]):
            same = next((group for group in groups if _is_same(group[0][1], run)), None)
            if same is None:
                groups.append([(weight, run)])
            elif weight > 0.7 * same[0][0]:
                same.append((weight, run))
        return [_mean([run for _, run in group]) for group in groups]

    def _run(self, row: int, start: int, stop: int, likeness: Floats) -> FoundLine:
        weights = likeness[row, start:stop] / likeness[row, start:stop].sum()
        lefts, rights, downs, sizes, covers = self._measures[:, row, start:stop]
        # A cell at the very end may lie off the line, where nothing taught it to measure.
        inset = min(1, (stop - start - 1) // 2)
        left, right = start + inset + 0.5 - lefts[inset], stop - inset - 0.5 + rights[-1 - inset]
        place = left, right, row + 0.5 + downs @ weights, np.exp(sizes @ weights)
        left, right, y, height = (float(side) * self._cell for side in place)
        cover = float(1 / (1 + np.exp(-covers @ weights)))
        return FoundLine(left, right, y, height, cover, self._odds[:, row, start:stop] @ weights)


def _is_same(line: FoundLine, run: FoundLine) -> bool:
    return abs(line.y - run.y) < 0.6 * line.height and run.left < line.right > line.left < run.right


def _mean(runs: Sequence[FoundLine]) -> FoundLine:
    return FoundLine._make(sum(values) / len(runs) for values in zip(*runs, strict=True))
