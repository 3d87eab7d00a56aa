"""Builds the sheets of the practice profiles from free fonts, and from nothing that draws tables.

Letters and ranks come from the themes' fonts, and suits from DejaVu Sans, so these only resemble
the table's own. With Debian's `fonts-dejavu-core` installed:

    python -m tests.practice.build_sheets
"""

import json
import textwrap

import font_source_sans_pro
import font_source_serif_pro
from PIL import Image, ImageDraw, ImageFont

from glyphs.profile.registry import SHIPPED

PEN = 4
CODES = (*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x180))
CHARACTERS = [*map(chr, CODES), *"€₹…‚’•™"]
RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
SUITS = "♣♦♥♠"


def load(file, size):
    return ImageFont.truetype(file, size, layout_engine=ImageFont.Layout.BASIC)


def wrapped(items):
    text = " ".join(json.dumps(item, ensure_ascii=False) + "," for item in items)
    return "[\n" + textwrap.indent(textwrap.fill(text, 96, break_on_hyphens=False), "  ") + "\n]"


def build_font(folder, font, height, baseline):
    missing = bytes(font.getmask("\uffff"))
    characters = [sign for sign in CHARACTERS if bytes(font.getmask(sign)) != missing]
    width = font.size + 2 * PEN
    sheet = Image.new("L", (width * len(characters), height))
    for place, sign in enumerate(characters):
        ImageDraw.Draw(sheet).text((place * width + PEN, baseline), sign, 255, font, anchor="ls")
    sheet.save(folder / "font.png", optimize=True)
    (folder / "font.toml").write_text(
        f'image = "font.png"\ncell = [{width}, {height}]\npen = {PEN}\n'
        f"space = {font.getlength(' '):g}\ncharacters = {wrapped(characters)}\n"
        f"advances = {wrapped(round(font.getlength(sign), 2) for sign in characters)}\n",
        encoding="utf-8",
    )


def suit_mask(suit, size):
    large = Image.new("L", (200, 200))
    ImageDraw.Draw(large).text((20, 0), suit, 255, load("DejaVuSans.ttf", 160))
    width = size - 2 * (suit == "♦")
    return large.crop(large.getbbox()).resize((width, size), Image.Resampling.BOX)


def build_deck(folder, font, cell, middle, baseline, suit_top, suit_size, colours):
    """The index corners, by suit and then by rank."""
    sheet = Image.new("RGB", (52 * cell[0], cell[1]), "white")
    for index, (suit, colour) in enumerate(zip(SUITS, colours, strict=True)):
        mask = suit_mask(suit, suit_size)
        for place, rank in enumerate(RANKS, 13 * index):
            x = place * cell[0] + middle
            start = x - int(font.getlength(rank) / 2), baseline
            ImageDraw.Draw(sheet).text(start, rank, colour, font, anchor="ls")
            sheet.paste(colour, (x - mask.width // 2, suit_top), mask)
    sheet.save(folder / "deck.png", optimize=True)


def main():
    black, red, green, blue = (24, 24, 24), (200, 24, 32), (24, 136, 48), (24, 88, 216)
    folder = SHIPPED / "practice-modern"
    font = font_source_sans_pro.font_files_ttf["SourceSansProSemibold"]
    build_font(folder, load(font, 15), height=20, baseline=15)
    build_deck(folder, load(font, 24), (29, 42), 14, 19, 25, 15, (green, blue, red, black))
    folder = SHIPPED / "practice-classic"
    font = font_source_serif_pro.font_files_ttf["SourceSerifProSemibold"]
    build_font(folder, load(font, 14), height=19, baseline=14)
    build_deck(folder, load(font, 20), (25, 37), 12, 16, 21, 13, (black, red, red, black))


if __name__ == "__main__":
    main()
