"""Measures how much of each pixel is covered by ink of a known colour."""

from collections.abc import Sequence
from operator import sub

import numpy as np

from glyphs.image.geometry import Colour, Floats, Pixels, brightness

# Felt varies in brightness far more than in hue, so hue counts for this much more.
_HUE_WEIGHT = 100.0
_FAINTEST_CONTRAST = 25  # grey levels
_FAINTEST = 30  # levels between writing and its background
_ONES = np.ones(3, np.float32)


def strongest_ink(crop: Pixels) -> Colour | None:
    """The colour least like the background, unless the crop is bare."""
    pixels = crop.reshape(-1, 3).astype(np.int16)
    distance = np.abs(pixels - np.sort(pixels[::7], axis=0)[len(pixels) // 14]).max(axis=1)
    red, green, blue = pixels[farthest := distance.argmax()].tolist()
    return (red, green, blue) if distance[farthest] >= _FAINTEST else None


def ink_coverage(crop: Pixels, ink: Colour) -> Floats:
    """How much of each pixel the ink covers, from 0 to 1."""
    pixels = crop.astype(np.float32)
    sample = pixels[::2, ::3].transpose(2, 0, 1).reshape(3, -1)
    distance = _ONES @ np.abs(sample - np.array(ink, np.float32)[:, None])
    # Even under the densest text, the third of the pixels least like the ink is background.
    third = np.sort(distance)[len(distance) * 2 // 3]
    weights, offset = _unmixing(ink, sample[:, (distance == third).argmax()].tolist())
    coverage: Floats = pixels.reshape(-1, 3) @ np.array(weights, np.float32)
    coverage -= offset
    return coverage.clip(0, 1, out=coverage).reshape(crop.shape[:2])


def _unmixing(ink: Sequence[float], background: Sequence[float]) -> tuple[list[float], float]:
    """Weights for the channels, and what they give for bare background; ink gives one more.

    In plain numbers, since numpy is slow on three at a time.
    """
    contrast = list(map(sub, ink, background))
    along = _dot(background, contrast) / max(1.0, _dot(background, background))
    along *= 1 - 1 / _HUE_WEIGHT
    weights = [step - level * along for step, level in zip(contrast, background, strict=True)]
    scale = max(1.0, _dot(weights, contrast))
    return [weight / scale for weight in weights], _dot(weights, background) / scale


def _dot(one: Sequence[float], other: Sequence[float]) -> float:
    return one[0] * other[0] + one[1] * other[1] + one[2] * other[2]


def brightness_coverage(crop: Pixels, ink: Colour) -> Floats | None:
    """Coverage by brightness alone, which video keeps when it smears colour. It is not clipped.

    None if the ink is about as bright as its background.
    """
    levels, full = brightness(crop), float(brightness(np.array(ink, np.uint8)))
    sample = levels.ravel()
    background = sample[np.argpartition(np.abs(sample - full), half := len(sample) * 3 // 5)[half]]
    if abs(full - background) < _FAINTEST_CONTRAST:
        return None
    return np.asarray((levels - background) / (full - background), np.float32)
