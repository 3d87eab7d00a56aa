"""Draws learned sheets for a person to look at: each glyph above the character that it reads as."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from glyphs.learning.fonts.typeface import LearnedGlyph
from glyphs.learning.sheets import Sheets

_ZOOM = 3
_WIDTH = 1200
_GAP = 6
_CAPTION = 20
_PAPER, _INK = (28, 32, 40), (255, 200, 90)


def draw_sheets(sheets: Sheets) -> Image.Image:
    font = ImageFont.load_default(14)
    texts, tiles, y = [], [], _GAP
    for heading, cells in sheets.titled():
        texts.append((_GAP, y, heading))
        x, y, row_height = _GAP, y + _CAPTION, 0
        for cell in cells:
            text = cell.text
            picture = cell.image.T if isinstance(cell, LearnedGlyph) else cell.image
            tile = Image.fromarray(np.rint(picture * 255).astype(np.uint8))
            tile = tile.resize((tile.width * _ZOOM, tile.height * _ZOOM), Image.Resampling.NEAREST)
            caption = text if text.isascii() else f"U+{ord(text[0]):04X}"  # all that the font has
            width = max(tile.width, round(font.getlength(caption))) + _GAP
            if x + width > _WIDTH:
                x, y, row_height = _GAP, y + row_height, 0
            tiles.append((tile, (x, y)))
            texts.append((x, y + tile.height, caption))
            x, row_height = x + width, max(row_height, tile.height + _CAPTION)
        y += row_height + _GAP
    page = Image.new("RGB", (_WIDTH, y), _PAPER)
    for tile, corner in tiles:
        page.paste(tile, corner)
    for left, top, text in texts:
        ImageDraw.Draw(page).text((left, top), text, _INK, font)
    return page
