"""Weighs a chain of glyphs against every chain that differs from it in one glyph."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from glyphs.image.geometry import Floats
from glyphs.match.spacing import Options, choose_homoglyphs
from glyphs.match.text import KERNING, Chain, LineMatcher, confidence_from

_REACH = 3  # columns to either side at which a rival may start
_LEAD = 0.3  # 0: halfway between a glyph and its rival; 1: on the glyph
_SURE = 2.0  # the least lead, in deviations of the line's noise
_BEYOND_DOUBT = 4.0  # likewise, for a name, which no rule will check
_RARE_COST = 8.0  # in variances of the noise
_LEAST_NOISE = 0.02
_MOST_OVERLOOKED = 3


class Proven(NamedTuple):
    placed: Chain
    is_sure: bool
    """Whether every rival is far behind, a rare one too."""


class ChainRefiner:
    """Glyphs on a line, and the ink that they leave unexplained. Costs are squared errors."""

    def __init__(self, matcher: LineMatcher, placed: Chain) -> None:
        self._matcher, self._font, self.placed = matcher, matcher.font, list(placed)
        self._images = self._font.columns.reshape(len(self._font.glyphs), -1)
        shown = sliding_window_view(matcher.visible, self._font.width)
        self._energies = shown @ self._font.column_energy.T
        self._residual = matcher.ink - matcher.draw(placed)

    def confidence(self) -> float:
        return confidence_from(self._errors(), self._font)

    def improve(self) -> None:
        """Add glyphs that were overlooked, and let each give way to a better one."""
        for _ in range(_MOST_OVERLOOKED):
            costs, _ = self._additions()
            start, glyph = divmod(int(costs.argmin()), costs.shape[1])
            if costs[start, glyph] >= 0:
                break
            self._replace(sorted([*self.placed, (glyph, start)], key=self._pen))
        rarity = _RARE_COST * self._noise() ** 2 * self._font.is_rare
        for place in range(len(self.placed)):
            starts, costs = self._replacements(place)
            row, glyph = divmod(int((costs + rarity).argmin()), len(rarity))
            if (best := (glyph, int(starts[row]))) != self.placed[place]:
                self._replace([*self.placed[:place], best, *self.placed[place + 1 :]])

    def proven(self) -> Proven | None:
        """The glyphs, unless one more, one fewer or another one might do as well."""
        font, noise = self._font, self._noise()
        if _is_close(*self._additions(), noise).any():
            return None
        options, is_sure = [], True
        for place, (glyph, start) in enumerate(self.placed):
            starts, costs = self._replacements(place)
            cost, energy = costs[start - starts[0], glyph], self._energies[start, glyph]
            distances = self._costs(self._matcher.draw([(glyph, start)]), starts) + energy
            rarity = _RARE_COST * noise**2 * (font.is_rare.astype("f4") - font.is_rare[glyph])
            is_alike = font.homoglyphs(glyph)
            has_rival = _is_close(costs - cost + rarity, distances, noise)[:, ~is_alike].any()
            if has_rival or _is_close(-cost, energy, noise):
                return None
            is_homoglyph = is_alike & (rarity <= 0)
            may_be_right = _is_close(costs - cost, distances, noise, _BEYOND_DOUBT)
            is_sure &= not may_be_right[:, ~is_homoglyph].any()
            options.append(Options((glyph, start), starts, np.flatnonzero(is_homoglyph), costs))
        placed, is_clear = choose_homoglyphs(options, font, noise)
        return Proven(placed, is_sure and is_clear)

    def _replace(self, placed: Chain) -> None:
        self.placed, self._residual = placed, self._matcher.ink - self._matcher.draw(placed)

    def _pen(self, option: tuple[int, int]) -> float:
        return option[1] + float(self._font.pens[option[0]])

    def _errors(self) -> Floats:
        return np.asarray(np.square(self._residual).sum(axis=1) * self._matcher.visible)

    def _noise(self) -> float:
        """The deviation of a pixel among the glyphs."""
        first, last = self.placed[0][1], self.placed[-1][1] + self._font.width // 2
        variance = self._errors()[first : max(first + 1, last)].mean() / self._font.height
        return max(_LEAST_NOISE, float(np.sqrt(variance)))

    def _additions(self) -> tuple[Floats, Floats]:
        """By column and glyph: the cost of adding it, infinite where it has no room; its ink."""
        font, starts = self._font, np.arange(self._matcher.end)
        pens = np.array([self._pen(option) for option in self.placed])
        ends = pens + font.advances[[glyph for glyph, _ in self.placed]]
        common = np.flatnonzero(~font.is_rare)
        wanted = starts[:, None] + font.pens[common]
        after, slack = np.searchsorted(pens, wanted), KERNING * font.space
        has_room = np.append(-np.inf, ends)[after] - slack <= wanted
        has_room &= wanted + font.advances[common] - slack <= np.append(pens, np.inf)[after]
        energies = self._energies[starts]
        has_room &= energies[:, common] >= 0.9 * font.column_energy[common].sum(axis=1)
        costs = np.full(energies.shape, np.inf, np.float32)
        costs[:, common] = np.where(has_room, self._costs(self._residual, starts, common), np.inf)
        return costs, energies

    def _replacements(self, place: int) -> tuple[np.ndarray, Floats]:
        """The columns near one glyph, and the cost of each glyph at each of them in its stead."""
        start = self.placed[place][1]
        starts = np.arange(max(0, start - _REACH), min(self._matcher.end, start + _REACH + 1))
        without_it = self._residual + self._matcher.draw([self.placed[place]])
        return starts, self._costs(without_it, starts)

    def _costs(
        self, ink: Floats, starts: np.ndarray, glyphs: np.ndarray | slice = slice(None)
    ) -> Floats:
        spans = starts[:, None] + np.arange(self._font.width)
        windows = (ink[spans] * self._matcher.visible[spans, None]).reshape(len(starts), -1)
        return np.asarray(self._energies[starts][:, glyphs] - 2 * windows @ self._images[glyphs].T)


def _is_close(leads: Floats, distances: Floats, noise: float, least: float = _SURE) -> np.ndarray:
    """Whether rivals that differ by so much, and explain the ink so much worse, could be right."""
    by_chance = 2 * least * noise * np.sqrt(np.maximum(distances, 0))
    return np.asarray(leads < np.maximum(_LEAD * distances, by_chance))
