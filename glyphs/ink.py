"""Lifts text off its background."""

import numpy as np

from glyphs.geometry import Floats, Pixels, brightness

# Felt varies in brightness far more than in hue, so hue counts for this much more.
_HUE_WEIGHT = 100.0
_FAINTEST_CONTRAST = 25  # grey levels
_FAINTEST = 30  # levels between writing and its background


def strongest_ink(crop: Pixels) -> tuple[int, int, int] | None:
    """The colour least like the background, unless the crop is bare."""
    pixels = crop.reshape(-1, 3).astype(np.int16)
    distance = np.abs(pixels - np.sort(pixels[::7], axis=0)[len(pixels) // 14]).max(axis=1)
    red, green, blue = pixels[farthest := distance.argmax()].tolist()
    return (red, green, blue) if distance[farthest] >= _FAINTEST else None


def ink_coverage(crop: Pixels, ink: tuple[int, int, int]) -> Floats:
    """How much of each pixel the ink covers, from 0 to 1."""
    sample = crop[::2, ::3].reshape(-1, 3).astype(np.float32)
    colour = np.array(ink, np.float32)
    distance = np.abs(sample - colour).sum(axis=1)
    # Even under the densest text, the third of the pixels least like the ink is background.
    paper = sample[np.argpartition(distance, third := len(sample) * 2 // 3)[third]]
    contrast = colour - paper
    grain = paper / max(1.0, float(np.sqrt(paper @ paper)))
    weights = contrast - grain * (grain @ contrast) * (1 - 1 / _HUE_WEIGHT)
    weights /= max(1.0, float(weights @ contrast))
    coverage: Floats = crop.astype(np.float32) @ weights - paper @ weights
    return np.clip(coverage, 0, 1, out=coverage)


def brightness_coverage(crop: Pixels, ink: tuple[int, int, int]) -> Floats | None:
    """Coverage by brightness alone, which video keeps when it smears colour. It is not clipped.

    None if the ink is about as bright as its background.
    """
    levels, full = brightness(crop), float(brightness(np.array(ink, np.uint8)))
    sample = levels.ravel()
    paper = sample[np.argpartition(np.abs(sample - full), half := len(sample) * 3 // 5)[half]]
    if abs(full - paper) < _FAINTEST_CONTRAST:
        return None
    return np.asarray((levels - paper) / (full - paper), np.float32)
