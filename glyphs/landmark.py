"""Finds a small fixed picture anywhere on a screen."""

import numpy as np

from glyphs.geometry import Box, Pixels, Point, bounds

_PROBES = 24
_MATCH = 0.85
_MAX_CANDIDATES = 500  # more than this is a texture, not a screen of tables


class Landmark:
    def __init__(self, image: Pixels) -> None:
        self.height, self.width = image.shape[:2]
        self._channel = int(image.reshape(-1, 3).std(axis=0).argmax())
        plane = image[..., self._channel].astype(np.float32)
        self._shape = (plane - plane.mean()).ravel()
        self._shape /= max(1.0, float(np.linalg.norm(self._shape)))
        self._tolerance = int(0.4 * np.ptp(plane))

        # Pixels far from the background rule out most places at once; background ones, the rest.
        order = np.argsort(-np.abs(plane - np.median(plane)), axis=None, kind="stable")
        inked, bare = order[: len(order) // 10], order[len(order) // 2 :]
        picks = [np.sort(part)[:: max(1, len(part) // _PROBES)] for part in (inked, bare)]
        self._probes = [
            (*divmod(int(index), self.width), int(plane.flat[index]))
            for pair in zip(*picks, strict=False)
            for index in pair
        ]

    def find(self, screen: Pixels) -> list[Point]:
        rows, columns = screen.shape[0] - self.height + 1, screen.shape[1] - self.width + 1
        if min(rows, columns) < 1:
            return []
        plane = np.ascontiguousarray(screen[..., self._channel])
        possible = np.ones((rows, columns), bool)
        for y, x, value in self._probes[:4]:
            possible &= self._is_near(plane[y : y + rows, x : x + columns], value)
        ys, xs = np.divmod(np.flatnonzero(possible), columns)
        for y, x, value in self._probes[4:]:
            near = self._is_near(plane[ys + y, xs + x], value)
            ys, xs = ys[near], xs[near]
        points = zip(xs[:_MAX_CANDIDATES].tolist(), ys[:_MAX_CANDIDATES].tolist(), strict=True)
        found: list[Point] = []
        for match, point in sorted(((self._match(screen, p), p) for p in points), reverse=True):
            if match >= _MATCH and not any(self._box(point).overlaps(self._box(p)) for p in found):
                found.append(point)
        return sorted(found)

    def is_at(self, screen: Pixels, point: Point) -> bool:
        return bounds(screen).contains(self._box(point)) and self._match(screen, point) >= _MATCH

    def _box(self, point: Point) -> Box:
        return Box(*point, self.width, self.height)

    def _is_near(self, values: Pixels, value: int) -> np.ndarray:
        return (values >= max(0, value - self._tolerance)) & (
            values <= min(255, value + self._tolerance)
        )

    def _match(self, screen: Pixels, point: Point) -> float:
        patch = screen[self._box(point).slices][..., self._channel].astype(np.float32).ravel()
        patch -= patch.mean()
        return float(patch @ self._shape) / max(1.0, float(np.linalg.norm(patch)))
