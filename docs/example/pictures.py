"""Draws the pictures of docs/proof.md again: python -m docs.example.pictures"""

from pathlib import Path

from PIL import Image

from railbird.practice.playback import Appearance, Playback
from railbird.practice.script import scenes
from railbird.practice.sources import history_hands

FOLDER = Path(__file__).parent
SEED = 1
MOMENTS_MS = {"deal": 2300, "bet": 9800, "showdown": 20_500, "paid": 22_300}


def example_hands():
    return list(history_hands([FOLDER / "hand.txt"], print))


def draw():
    table = Playback(scenes(example_hands(), SEED), Appearance("modern", scale=0.75))
    for name, time_ms in MOMENTS_MS.items():
        list(table.advance(time_ms))
        small = table.picture.quantize(255, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
        small.save(FOLDER / f"{name}.png", optimize=True)


if __name__ == "__main__":
    draw()
