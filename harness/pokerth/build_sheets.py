"""Builds the sheets of the `pokerth` profile from the installed client's font and artwork.

PokerTH draws its text with Qt 5, so the glyphs are drawn with Qt 5 too and agree to the pixel.
With Debian's `pokerth` and `python3-pyqt5` installed:

    /usr/bin/python3 harness/pokerth/build_sheets.py
"""

import json
import textwrap
from pathlib import Path

from PyQt5.QtCore import QPointF, QRect, Qt
from PyQt5.QtGui import QColor, QFont, QFontMetricsF, QGuiApplication, QImage, QPainter

ARTWORK = Path("/usr/share/games/pokerth/gfx")
PROFILE = Path(__file__).parents[2] / "glyphs/profiles/pokerth"
PHASES = 4  # Qt places glyphs on quarter pixels
PEN = 4
LATIN = [chr(code) for code in (*range(0x21, 0x7F), *range(0xA1, 0x180)) if code != 0xAD]
LIGATURES = ["ff", "fi", "fl", "ffi", "ffl"]
DIGITS = list("0123456789$,")


def bold(size):
    font = QFont("DejaVu Sans")
    font.setPixelSize(size)
    font.setBold(True)
    return font


def canvas(width, height, colour):
    image = QImage(width, height, QImage.Format_ARGB32)
    image.fill(colour)
    return image, QPainter(image)


def toml_list(items):
    text = " ".join(json.dumps(item, ensure_ascii=False) + "," for item in items)
    lines = textwrap.wrap(text, 96, break_on_hyphens=False)
    return "[\n" + "".join(f"  {line}\n" for line in lines) + "]"


def build_font(name, size, characters, height, baseline):
    width = 2 * size + PEN
    image, painter = canvas(width * len(characters), height * PHASES, Qt.black)
    painter.setFont(bold(size))
    painter.setPen(Qt.white)
    for phase in range(PHASES):
        painter.setClipRect(0, phase * height, image.width(), height)
        for place, text in enumerate(characters):
            x = place * width + PEN + phase / PHASES
            painter.drawText(QPointF(x, phase * height + baseline), text)
    painter.end()
    image.convertToFormat(QImage.Format_Grayscale8).save(str(PROFILE / f"font-{name}.png"))
    advance = QFontMetricsF(bold(size)).horizontalAdvance
    (PROFILE / f"font-{name}.toml").write_text(
        f'image = "font-{name}.png"\ncell = [{width}, {height}]\npen = {PEN}\n'
        f"space = {advance(' '):.2f}\ncharacters = {toml_list(characters)}\n"
        f"advances = {toml_list(round(advance(text), 2) for text in characters)}\n",
        encoding="utf-8",
    )


def build_strip(name, files, part):
    image, painter = canvas(part.width() * len(files), part.height(), Qt.transparent)
    for place, file in enumerate(files):
        painter.drawImage(place * part.width(), 0, QImage(str(ARTWORK / file)).copy(part))
    painter.end()
    image.save(str(PROFILE / f"{name}.png"))


def build_landmark(name, width, *captions):
    image, painter = canvas(width, 34, QColor(24, 98, 0))
    painter.setFont(bold(13))
    painter.setPen(QColor(102, 153, 0))
    for text, x, baseline in captions:
        painter.drawText(QPointF(x, baseline), text)
    painter.end()
    image.convertToFormat(QImage.Format_RGB32).save(str(PROFILE / f"{name}.png"))


def main():
    application = QGuiApplication(["build_sheets", "-platform", "offscreen"])
    build_font("name", 11, LATIN + LIGATURES, height=14, baseline=11)
    build_font("chips", 10, DIGITS, height=11, baseline=9)
    build_font("centre", 13, DIGITS, height=14, baseline=11)
    build_landmark("landmark", 48, ("Game:", 1.15, 11), ("Hand:", 4.5, 32))
    build_landmark("landmark-pot", 44, ("Total:", 2.25, 11), ("Bets:", 5.25, 32))
    labels = ("fold", "check", "call", "bet", "raise", "allin", "winner")
    labels = [f"gui/misc/actionpics/action_{label}.png" for label in labels]
    build_strip("labels", labels, QRect(12, 10, 76, 21))
    pucks = [f"gui/table/default/{puck}Puck.png" for puck in ("dealer", "smallblind", "bigblind")]
    build_strip("markers", pucks, QRect(0, 0, 40, 42))
    # Only the index corner: a label covers what is below it, the second card what is beside it.
    for name, folder, height in (
        ("two-colour", "default", 26),
        ("four-colour", "default4c", 26),
        ("large-index", "default_800x480", 50),
    ):
        cards = [f"cards/{folder}/{card}.png" for card in (*range(52), "flipside")]
        build_strip(f"deck-{name}", cards, QRect(2, 1, 21, height))
    application.quit()


if __name__ == "__main__":
    main()
