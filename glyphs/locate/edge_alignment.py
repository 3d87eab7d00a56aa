"""Lays a drawing's edges on a screen's, to a fraction of a pixel.

This is Lucas-Kanade alignment on a few hundred points, from coarse to fine. It uses brightness
alone, which video keeps sharp when it blurs colour. OpenCV's `findTransformECC` warps every pixel,
and takes 15 to 40 times as long.
"""

from math import log2
from typing import NamedTuple

import numpy as np
from PIL import Image

from glyphs.image.geometry import Floats, Pixels
from glyphs.locate.pose import Pose
from glyphs.locate.pyramid import Pyramid

_STEEP = 3.0  # grey levels a cell
_POINTS = 1500
_BLOCKS = 12  # each way; no block gives more than its share, so that one logo cannot outvote all
_STEPS = 12
_CONVERGED = 0.02  # cells
_OUTLIER = 12.0  # grey levels of error at which a point counts half
_HOPELESS = 0.5  # agreement
_KNOWN = 250


class Edges(NamedTuple):
    """Points of a drawing at which its brightness changes."""

    xs: Floats
    ys: Floats
    levels: Floats
    slopes: Floats
    """Across and down, in grey levels a cell."""


class EdgeAligner:
    def __init__(self, drawing: Pixels, coarsest: float) -> None:
        """`coarsest` is the error, in the drawing's pixels, that a first guess may have."""
        image = Image.fromarray(drawing)
        grey, known = image.convert("L"), image.getchannel("A")
        cells = [2**power for power in range(round(log2(coarsest)), -1, -1)]
        self.edges = {cell: _edges(grey.reduce(cell), known.reduce(cell), cell) for cell in cells}
        """By the size of their cells, from the coarsest."""

    def align(self, screen: Pyramid, pose: Pose) -> Pose | None:
        """Improve on a guess; None once it is clear that the drawing is not there."""
        for cell, edges in self.edges.items():
            if len(edges.xs) < _STEPS:
                continue
            converged = _converge(screen, pose, edges, cell)
            if converged is None or self.agreement(screen, converged, cell) < _HOPELESS:
                return None
            pose = converged
        return pose

    def agreement(self, screen: Pyramid, pose: Pose, cell: int = 1) -> float:
        """The share of the edges that the screen shows too, facing the same way."""
        edges = self.edges[cell]
        around = np.array([[cell, -cell, 0, 0], [0, 0, cell, -cell]], np.float32)[..., None]
        seen = _seen(screen, pose, edges.xs + around[0], edges.ys + around[1], cell)
        along = ((seen[::2] - seen[1::2]) / 2 * edges.slopes).sum(axis=0)
        return float(np.mean(along > 0.3 * np.square(edges.slopes).sum(axis=0)))


def _converge(screen: Pyramid, pose: Pose, edges: Edges, cell: int) -> Pose | None:
    middle = float(edges.xs.mean()), float(edges.ys.mean())
    xs, ys = edges.xs - middle[0], edges.ys - middle[1]
    reach = max(1.0, float(np.hypot(xs, ys).max()))
    across, down = edges.slopes
    # What a shift each way, a zoom, more contrast and more light would do to each point.
    effects = np.stack(
        (across, down, (across * xs + down * ys) / reach, edges.levels - edges.levels.mean())
    )
    effects = np.vstack((effects, np.ones(len(xs))))
    pose = pose.at(*middle)
    for _ in range(_STEPS):
        errors = _seen(screen, pose, xs, ys, cell) - edges.levels
        outlier = max(_OUTLIER, 2 * float(np.median(np.abs(errors))))
        weighted = effects / (1 + np.square(errors / outlier))
        change = np.linalg.solve(weighted @ effects.T + np.eye(5), weighted @ errors)
        dx, dy, zoom = (-np.clip(change[:3], -1, 1) * cell).tolist()
        scale = pose.scale * (1 + zoom / reach)
        pose = pose.at(dx, dy)._replace(across=scale, down=scale)
        if scale < 0.1:
            return None
        if np.abs(change[:3]).max() < _CONVERGED:
            break
    return pose.at(-middle[0], -middle[1])


def _seen(screen: Pyramid, pose: Pose, xs: Floats, ys: Floats, cell: int) -> Floats:
    level = 2 ** max(0, round(log2(cell * pose.scale)))
    return screen.sample(level, pose.x + xs * pose.across, pose.y + ys * pose.down)


def _edges(grey: Image.Image, known: Image.Image, cell: int) -> Edges:
    levels = np.asarray(grey, np.float32).copy()
    levels[np.asarray(known) < _KNOWN] = np.nan
    inner = levels[1:-1, 1:-1]
    slopes = np.stack((levels[1:-1, 2:] - levels[1:-1, :-2], levels[2:, 1:-1] - levels[:-2, 1:-1]))
    ys, xs = np.nonzero((np.square(slopes).sum(axis=0) >= (2 * _STEEP) ** 2) & ~np.isnan(inner))
    if len(xs) > _POINTS:
        rows, columns = inner.shape
        blocks = ys * _BLOCKS // rows * _BLOCKS + xs * _BLOCKS // columns
        # Steeper points are likelier to be drawn, and busy blocks no likelier than quiet ones.
        odds = np.hypot(*slopes[:, ys, xs]).astype(float)
        odds /= np.bincount(blocks, odds)[blocks]
        chosen = np.random.default_rng(0).choice(len(xs), _POINTS, False, odds / odds.sum())
        ys, xs = ys[chosen], xs[chosen]
    centres = ((np.array((xs, ys)) + 1.5) * cell).astype(np.float32)
    return Edges(centres[0], centres[1], inner[ys, xs], np.asarray(slopes[:, ys, xs] / 2))
