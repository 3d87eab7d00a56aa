"""The general recogniser: RapidOCR's network, run directly.

RapidOCR's own code pads every line to 320 columns and keeps only a mean score. Run at its own
width a short line costs a third as much, and each character keeps its probability.
"""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from glyphs.errors import RailbirdError
from glyphs.image.geometry import Pixels
from glyphs.ocr.networks import open_network

_HEIGHT = 48
_STRIDE = 8  # columns for each step of the network's output
_WIDEST = 1600
_NEGLIGIBLE = 0.005


class Character(NamedTuple):
    text: str
    probability: float
    x: float
    """The column of the picture at which it was seen; somewhere within the glyph."""
    odds: dict[str, float]
    """The probability of all that it might be; of nothing, under the empty string."""
    point_after: float = 0.0
    """The odds that a point or a comma follows it, though none was read."""

    def taken_as(self, alike: Mapping[str, str]) -> "Character":
        """The likeliest character when each key of `alike` stands for all those of its value."""
        odds: dict[str, float] = defaultdict(float)
        for text, probability in self.odds.items():
            odds[next((key for key in alike if text and text in alike[key]), text)] += probability
        text = max(filter(None, odds), key=odds.__getitem__, default=self.text)
        return Character(text, odds[text], self.x, dict(odds))


def recognise(line: Pixels, stretch: float = 1.0) -> list[Character]:
    """Read a grey or RGB picture of one line, widened by `stretch`."""
    height, width = line.shape[:2]
    steps = round(width * stretch * _HEIGHT / height / _STRIDE)
    size = min(max(steps, 2) * _STRIDE, _WIDEST), _HEIGHT
    image = Image.fromarray(line).resize(size, Image.Resampling.BICUBIC).convert("RGB")
    bgr = np.asarray(image, np.float32).transpose(2, 0, 1)[None, ::-1]
    odds = _network().run(None, {"x": bgr / 127.5 - 1})[0][0]
    symbols, best = _symbols(), odds.argmax(axis=1)
    starts = np.flatnonzero(np.diff(best, prepend=-1)).tolist()
    characters = []
    for start, stop in zip(starts, [*starts[1:], len(best)], strict=True):
        if index := best[start]:
            row = odds[start + odds[start:stop, index].argmax()]
            rivals = {symbols[i]: float(row[i]) for i in np.flatnonzero(row > _NEGLIGIBLE)}
            x = (start + stop) / 2 * width / len(best)
            characters.append(Character(symbols[index], float(row[index]), x, rivals))
        elif characters:
            point = odds[start:stop, _points()].sum(axis=1).max()
            characters[-1] = characters[-1]._replace(point_after=float(point))
    return characters


def spell(characters: list[Character]) -> str:
    return " ".join("".join(character.text for character in characters).split())


@cache
def _network() -> Any:
    package = find_spec("rapidocr")
    assert package and package.origin
    folder = Path(package.origin).with_name("models")
    if not (models := sorted(folder.glob("*_rec_*.onnx"))):
        raise RailbirdError(f"RapidOCR's models are missing from {folder}: install it again")
    return open_network(models[-1])


@cache
def _symbols() -> list[str]:
    listed = _network().get_modelmeta().custom_metadata_map["character"]
    return ["", *listed.removesuffix("\n").split("\n"), " "]


@cache
def _points() -> list[int]:
    return [_symbols().index(point) for point in ".,"]
