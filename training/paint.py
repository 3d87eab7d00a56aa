"""Random colours, fonts, textures and small pictures, and the faults of real screenshots."""

import colorsys
import re
from functools import cache, lru_cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

FONT_FOLDER = Path(__file__).with_name("fonts")
_UNFIT = re.compile(r"thin|hair|light|math|d050|symbol|emoji|z003|chorus|_[ik]\.", re.IGNORECASE)
WHITE, BLACK = (255, 255, 255), (10, 10, 10)


@cache
def font_families():
    """Lists of files. Choosing the family first keeps one with many styles from dominating."""
    families = (sorted(folder.rglob("*.[ot]tf")) for folder in sorted(FONT_FOLDER.iterdir()))
    found = ([f for f in files if not _UNFIT.search(f.name)] for files in families)
    return [family for family in found if family]


def any_font(rng, bold=0.5):
    files = rng.choice(font_families())
    upright = [f for f in files if not any(s in f.name.lower() for s in ("ital", "obli"))]
    files = upright if upright and rng.random() < 0.93 else files
    heavy = [f for f in files if any(s in f.name.lower() for s in ("bold", "black", "demi"))]
    return rng.choice(heavy if heavy and rng.random() < bold else files)


def font_for(text, usual):
    """Only one of the fonts has every script."""
    return usual if text.isascii() else font_file("wqy-microhei.ttc")


@cache
def font_file(name):
    return next(FONT_FOLDER.rglob(name))


@lru_cache(1500)
def font(file, size):
    return ImageFont.truetype(file, max(4, size), layout_engine=ImageFont.Layout.BASIC)


@lru_cache(4000)
def glyph_mask(file, text):
    """The ink of some characters, cut close."""
    image = Image.new("L", (150, 110))
    ImageDraw.Draw(image).text((15, 10), text, 255, font(file, 64))
    return image.crop(image.getbbox())


def colour(rng, hue=(0, 1), saturation=(0, 1), value=(0, 1)):
    hsv = (rng.uniform(*hue) % 1, rng.uniform(*saturation), rng.uniform(*value))
    return tuple(round(255 * part) for part in colorsys.hsv_to_rgb(*hsv))


def dark(rng):
    return colour(rng, saturation=(0, rng.choice([0.1, 0.3, 0.9])), value=(0, 0.3))


def pale(rng):
    return colour(rng, saturation=(0, rng.choice([0, 0.1, 0.2])), value=(0.85, 1))


def bright(rng):
    return colour(rng, saturation=(0.4, 1), value=(0.6, 1))


def mixed(one, other, share):
    return tuple(round(a + (b - a) * share) for a, b in zip(one, other, strict=False))


def ink_on(rng, ground):
    return dark(rng) if sum(ground[:3]) > 420 else rng.choice([pale, pale, _light])(rng)


def _light(rng):
    return colour(rng, saturation=(0.2, 0.7), value=(0.8, 1))


def noise_of(rng):
    return np.random.default_rng(rng.getrandbits(32))


def texture(rng, size, base):
    """Flat, shaded, grained or cloudy."""
    noise, (width, height) = noise_of(rng), size
    cells = rng.choice([(2, 1), (3, 3), (3, 3), (8, 12), (60, 3), (3, 40), (90, 120)])
    light = 1 + noise.normal(0, rng.choice([0, 0.05, 0.12, 0.25]), (*cells, 1))
    tint = noise.normal(0, rng.choice([0, 0, 0, 4, 25]), (*cells, 3))
    small = np.clip(np.array(base) * light + tint, 0, 255).astype(np.uint8)
    size = max(1, width), max(1, height)
    pixels = cv2.resize(small, size)
    if rng.random() < 0.45:
        pixels = cv2.multiply(pixels, _grain(rng, size), scale=1 / 128)
    return Image.fromarray(pixels)


def panelled(rng, image, size):
    """Boards, tiles or windows. Nothing else with straight edges and a grain is a card's back."""
    draw = ImageDraw.Draw(image, "RGBA")
    width, height = (size * rng.choice([3, 5, 8, 40]) for _ in "wh")
    edge, shade = (*rng.choice([BLACK, WHITE]), rng.randrange(120)), rng.choice([1, 20, 70])
    for top in np.arange(0, image.height, height):
        for left in np.arange(-rng.uniform(0, width), image.width, width):
            draw.rectangle((left, top, left + width, top + height), (*BLACK, rng.randrange(shade)))
            draw.line([(left, top + height), (left, top), (left + width, top)], edge, 2)


def _grain(rng, size):
    """Cloth, wood or a repeated ornament, about a level of 128."""
    across, down = rng.choice([(1, 1), (1.5, 1.5), (3, 3), (30, 1.5), (1.5, 30), (80, 3), (6, 6)])
    shape = int(size[1] / down) + 2, int(size[0] / across) + 2
    tile = noise_of(rng).normal(128, rng.uniform(3, 26), (rng.choice([5, 12, 97, 97, 97]),) * 2)
    tiled = np.pad(tile.clip(0, 255).astype(np.uint8), [(0, side) for side in shape], "wrap")
    return cv2.cvtColor(cv2.resize(tiled[: shape[0], : shape[1]], size), cv2.COLOR_GRAY2RGB)


@lru_cache(1200)
def _emoji(code):
    image = Image.new("RGBA", (136, 128))
    emoji = font(font_file("NotoColorEmoji.ttf"), 109)
    ImageDraw.Draw(image).text((0, 0), chr(code), font=emoji, embedded_color=True)
    return image.resize((64, 64))


def figure(rng, size, inks=()):
    """Stands in for an avatar, a logo or a court card's picture."""
    size = tuple(max(2, round(side)) for side in size)
    if not inks and rng.random() < 0.7:
        return _emoji(rng.choice([*range(0x1F32D, 0x1F380), *range(0x1F400, 0x1F4FC)])).resize(size)
    image, inks = Image.new("RGBA", (64, 64)), inks or [colour(rng) for _ in range(3)]
    draw = ImageDraw.Draw(image)
    for _ in range(rng.choice([6, 20, 45])):
        x, y, reach = rng.randrange(64), rng.randrange(64), rng.choice([5, 10, 20])
        points = [(x + rng.gauss(0, reach), y + rng.gauss(0, reach)) for _ in range(3)]
        if rng.random() < 0.5:
            draw.line(points, rng.choice(inks), rng.randint(1, 2))
        else:
            draw.polygon(points, rng.choice(inks))
    return image.resize(size, Image.Resampling.BILINEAR)


def court(rng, size, inks):
    """A king, queen or jack: a head on crowded clothes, often the same way up and down."""
    image = Image.new("RGBA", (64, 96))
    draw = ImageDraw.Draw(image)
    for _ in range(rng.choice([10, 25, 50])):
        x, y, reach = rng.uniform(6, 58), rng.uniform(24, 96), rng.choice([3, 6, 14])
        points = [(x + rng.gauss(0, reach), y + rng.gauss(0, reach)) for _ in range(4)]
        draw.polygon(points, rng.choice(inks), rng.choice([None, BLACK]))
    head = _emoji(rng.choice([0x1F934, 0x1F478, *range(0x1F466, 0x1F478)]))
    head = head.resize((side := rng.choice([30, 40, 60]), side))
    drawn = ImageOps.colorize(ImageOps.autocontrast(head.convert("L"), 20), inks[0], WHITE)
    image.paste(drawn, (32 - side // 2, 0), head)
    if side < 50:
        image.paste(image.rotate(180).crop((0, 48, 64, 96)), (0, 48))
    return image.resize([max(2, round(side)) for side in size], Image.Resampling.BILINEAR)


def photograph(rng, side):
    """Stands in for one: things in front of each other, in one light, with detail of all sizes."""
    noise, light = noise_of(rng), rng.choice([colour(rng), colour(rng, (-0.03, 0.13), (0.3, 0.9))])
    sky = np.array([[colour(rng)], [rng.choice([light, dark(rng)])]], np.uint8)
    image = Image.fromarray(cv2.resize(sky, (64, 64)))
    for size in (rng.randint(50, 130), *(rng.randint(15, 70) for _ in range(rng.randrange(3)))):
        thing = _emoji(rng.choice([*range(0x1F32D, 0x1F380), *range(0x1F400, 0x1F484)]))
        thing = thing.resize((size, size)).rotate(rng.gauss(0, 15))
        image.paste(thing, [round(rng.gauss(32, 9) - size / 2) for _ in "xy"], thing)
    pixels = np.asarray(image, np.float32)
    lit = pixels.mean(axis=2, keepdims=True) * np.array(light) / max(1, *light)
    pixels += (lit - pixels) * rng.uniform(0, 0.8)
    for cells in (3, 7, 16, 40):
        shade = noise.normal(1, rng.uniform(0, 0.25), (cells, cells)).astype(np.float32)
        pixels *= cv2.resize(shade, (64, 64))[..., None]
    pixels = pixels * rng.uniform(0.4, 1.1) + rng.choice([0, 0, 30])
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).resize((side, side))


def portrait(rng, side):
    """Stands in for a photograph or a painted head."""
    if rng.random() < 0.6:
        return photograph(rng, side)
    noise, cells = noise_of(rng), rng.choice([3, 6, 14])
    blobs = np.array(colour(rng)) + noise.normal(0, 45, (cells, cells, 1))
    blobs = (blobs + noise.normal(0, 18, (cells, cells, 3))).clip(0, 255).astype(np.uint8)
    image = Image.fromarray(cv2.resize(blobs, (64, 64), interpolation=cv2.INTER_CUBIC))
    if rng.random() < 0.3:
        image = Image.new("RGB", (64, 64), rng.choice([dark, pale, colour])(rng))
        draw, ink = ImageDraw.Draw(image), rng.choice([dark, pale])(rng)
        draw.ellipse((8, 40, 56, 90), ink)
        draw.ellipse((20, 10, 44, 38), ink)
    else:
        head = _emoji(rng.choice([*range(0x1F464, 0x1F484), *range(0x1F400, 0x1F43E)]))
        head = head.resize((size := rng.randint(50, 90), size))
        faces = Image.blend(head.convert("RGB"), image.resize(head.size), rng.uniform(0, 0.5))
        image.paste(faces, (32 - size // 2, rng.randint(-8, 8)), head)
    greyed = Image.blend(image, image.convert("L").convert("RGB"), rng.choice([0, 0, 0.5, 1]))
    return greyed.resize((side, side))


def spoilt(rng, pixels):
    """As after scaling, another colour profile, a dimmed window and compression."""
    height, width = pixels.shape[:2]
    if rng.random() < 0.3:
        share = rng.uniform(0.6, 0.95)
        small = cv2.resize(pixels, None, fx=share, fy=share, interpolation=cv2.INTER_AREA)
        pixels = cv2.resize(small, (width, height), interpolation=rng.randrange(3))
    gains = [rng.gauss(1, 0.04) for _ in range(3)]
    gain = rng.uniform(0.5, 1) if rng.random() < 0.15 else 1
    levels = (np.arange(256)[:, None] / 255) ** rng.uniform(0.8, 1.25) * 255 * gains * gain
    pixels = cv2.LUT(pixels, np.clip(levels, 0, 255).astype(np.uint8)[None])
    if rng.random() < 0.5:
        _, data = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(35, 95)])
        pixels = cv2.imdecode(data, cv2.IMREAD_COLOR)
    return pixels
