"""Draws `docs/any-client.png`: generated clients, with what the general reader made of each.

python -m docs.example.any_client
"""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from glyphs.discover.plates import line_height
from glyphs.discover.scanner import Scanner
from glyphs.discover.scene import Scene
from glyphs.discover.tables import find_areas, scanning_scale
from glyphs.image.geometry import bounds
from glyphs.values.field import Role
from harness.designs.play import FRAME_MS, Playback
from harness.designs.style import design
from pipeline.inference.survey import survey
from pipeline.inference.tracks import Footage, Picture

SEEDS, HEIGHT = (3, 11), 480
ROLES = {Role.STACK: "stack", Role.BET: "bet", Role.POT: "pot", Role.TOTAL: "pot", Role.MARKER: ""}


def marked(seed):
    table, time_ms = Playback(design(seed), 3), 0
    while not (table.scene.board and table.scene.total > table.scene.pot):
        table.advance(time_ms := time_ms + FRAME_MS)
    pixels = np.asarray(table.picture)
    scale = scanning_scale(pixels, line_height(find_areas(pixels)[0].plates))
    scene = Scene.of(Scanner(scale).scan(pixels))
    found = survey(Footage([Picture(0, scene)]), bounds(pixels))
    tags = [(face.box, face.card) for face in scene.faces if face.card]
    tags += [(own[0], ROLES[f.role]) for f, own in found.boxes.items() if f.role in ROLES]
    picture = table.picture.copy()
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(picture.height // 40)
    for box, tag in tags:
        left, top, right, bottom = box.grown(5).corners
        draw.rectangle((left, top, right, bottom), None, "yellow", 2)
        is_card = tag not in ROLES.values()
        place = (left, bottom + 1.2 * box.height) if is_card else (right + 5, top)
        draw.text(place, tag, "yellow", font, stroke_width=2, stroke_fill="black")
    return picture.resize((picture.width * HEIGHT // picture.height, HEIGHT))


if __name__ == "__main__":
    pictures, left = [marked(seed) for seed in SEEDS], 0
    sheet = Image.new("RGB", (sum(picture.width for picture in pictures), HEIGHT))
    for picture in pictures:
        sheet.paste(picture, (left, 0))
        left += picture.width
    sheet.quantize(200).save(Path(__file__).parents[1] / "any-client.png", optimize=True)
