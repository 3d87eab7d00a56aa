"""The general recogniser: RapidOCR's two networks, run directly.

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
from glyphs.image.blobs import find_blobs
from glyphs.image.geometry import Box, Floats, Pixels
from glyphs.ocr.networks import open_network

_HEIGHT = 48
_STRIDE = 8  # columns for each step of the network's output
_WIDEST = 1600
_NEGLIGIBLE = 0.005
_DETECTION_GRID = 32
_DETECTION_SIDE = 1280  # of the longer side; small writing is missed at a table's own size
_TEXT_LIKE = 0.3


class Character(NamedTuple):
    text: str
    probability: float
    x: float
    """The column of the picture at which it was seen; somewhere within the glyph."""
    odds: dict[str, float]
    """The probability of all that it might be; of nothing, under the empty string."""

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
    odds = _run("rec", line, (min(max(steps, 2) * _STRIDE, _WIDEST), _HEIGHT))
    symbols, best = _symbols(), odds.argmax(axis=1)
    starts = np.flatnonzero(np.diff(best, prepend=-1)).tolist()
    characters = []
    for start, stop in zip(starts, [*starts[1:], len(best)], strict=True):
        if index := best[start]:
            row = odds[start + odds[start:stop, index].argmax()]
            rivals = {symbols[i]: float(row[i]) for i in np.flatnonzero(row > _NEGLIGIBLE)}
            x = (start + stop) / 2 * width / len(best)
            characters.append(Character(symbols[index], float(row[index]), x, rivals))
    return characters


def spell(characters: list[Character]) -> str:
    return " ".join("".join(character.text for character in characters).split())


def detect_text(picture: Pixels) -> list[Box]:
    """Boxes round the lines of writing in a whole picture, with a margin."""
    height, width = picture.shape[:2]
    cells = _DETECTION_SIDE / max(height, width) / _DETECTION_GRID
    across, down = (max(1, round(side * cells)) * _DETECTION_GRID for side in (width, height))
    likeness = _run("det", picture, (across, down))[0]
    boxes = []
    for blob in find_blobs(likeness > _TEXT_LIKE)[1]:
        core = blob.box
        if min(core.width, core.height) < 3:
            continue
        # The network marks a line's core, shrunk by a rule that this one undoes.
        x, y, w, h = core.grown(round(0.8 * core.width * core.height / (core.width + core.height)))
        left, right = (round(min(max(at, 0), across) * width / across) for at in (x, x + w))
        top, bottom = (round(min(max(at, 0), down) * height / down) for at in (y, y + h))
        boxes.append(Box(left, top, right - left, bottom - top))
    return boxes


def _run(task: str, picture: Pixels, size: tuple[int, int]) -> Floats:
    image = Image.fromarray(picture).resize(size, Image.Resampling.BICUBIC).convert("RGB")
    bgr = np.asarray(image, np.float32).transpose(2, 0, 1)[None, ::-1]
    output: Floats = _network(task).run(None, {"x": bgr / 127.5 - 1})[0][0]
    return output


@cache
def _network(task: str) -> Any:
    package = find_spec("rapidocr")
    assert package and package.origin
    folder = Path(package.origin).with_name("models")
    if not (models := sorted(folder.glob(f"*_{task}_*.onnx"))):
        raise RailbirdError(f"RapidOCR's models are missing from {folder}: install it again")
    return open_network(models[-1])


@cache
def _symbols() -> list[str]:
    listed = _network("rec").get_modelmeta().custom_metadata_map["character"]
    return ["", *listed.removesuffix("\n").split("\n"), " "]
