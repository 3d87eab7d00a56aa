"""Turns "this shows a call" into a picture that is known again at any seat."""

from collections.abc import Iterable, Sequence
from typing import cast

import numpy as np

from glyphs.errors import RailbirdError
from glyphs.image.blobs import Mask, find_blobs
from glyphs.image.geometry import Pixels
from glyphs.image.opencv import cv2
from glyphs.image.png import from_png, to_png
from glyphs.match.examples import ALIKE, EXACT, TRIM, Example, extent, is_value
from glyphs.match.marks import read_marks
from glyphs.profile.fields import MarkSpec
from glyphs.values.amounts import parse_amount
from glyphs.values.field_values import Kind, Label, Vocabulary
from railbird.teach.draft import MAX_EXAMPLES, NamedPicture, ProfileDraft

_STANDS_OUT = 60  # levels; an edge that is half background stays below
_SMALLEST_MARK = 30  # pixels
_FLAT = 12.0
_NEAR_COLOUR = 40
_BACK_SHARE = 0.35
_GREY = 40  # levels between a colour's channels
_SAME_MEAN, _SAME_CONTRAST = 25, 2
_IN_MOTION = 0.05  # of the frames
_DISC = 0.8  # of a marker's width; its edge takes on the colour of the ground
_NEARLY = 1.8


def add_example(
    draft: ProfileDraft, kind: Kind, typed: str, crop: Pixels, others: Sequence[Pixels]
) -> None:
    """`others` are the same box in other frames. What was said of this picture before is undone."""
    value = _value(typed, kind)
    is_mark = kind in ("word", "mark") and bool(value)
    limit = ALIKE if is_mark else EXACT
    draft.examples = [
        named
        for named in draft.examples
        if named.kind != kind or Example(from_png(named.png)).distance(crop) > limit
    ]
    if len(draft.examples) >= MAX_EXAMPLES:
        raise RailbirdError(f"a profile holds at most {MAX_EXAMPLES} named pictures")
    picture = _disc(crop, others) if is_mark and kind == "mark" else None
    picture = _cut_out(crop, others) if is_mark and picture is None else picture
    draft.examples.append(
        NamedPicture(kind, value, to_png(_trimmed(crop) if picture is None else picture))
    )


def spread_marker(draft: ProfileDraft, seats: Iterable[Sequence[Pixels]]) -> None:
    """Takes the marker just named as it is drawn at each seat, where scaling has altered it."""
    named = draft.examples[-1]
    picture = from_png(named.png)
    example, mask = Example(picture), (picture[..., 3] > 0).view(np.uint8)
    for crops in seats:
        crop = min(crops, key=example.distance)
        is_near = ALIKE / 2 < example.distance(crop) <= _NEARLY * ALIKE
        if is_near and len(draft.examples) < MAX_EXAMPLES:
            errors = cv2.matchTemplate(crop, picture[..., :3].copy(), cv2.TM_SQDIFF, mask=mask)
            x, y = cv2.minMaxLoc(errors)[2]
            there = crop[y : y + mask.shape[0], x : x + mask.shape[1]]
            png = to_png(np.dstack((there, picture[..., 3])))
            draft.examples.append(NamedPicture(named.kind, named.value, png))


def colour_misleads(back: NamedPicture, crops: Iterable[Pixels]) -> bool:
    """Whether the felt or a dimmed card, in these crops, would pass for it by colour alone."""
    picture = from_png(back.png)[..., :3]

    def is_alike(crop: Pixels) -> bool:
        shift = np.abs(crop.mean(axis=(0, 1)) - picture.mean(axis=(0, 1))).max()
        one, other = sorted(contrast(each) + _FLAT for each in (crop, picture))
        return bool(shift <= _SAME_MEAN and other <= _SAME_CONTRAST * one)

    marks = back_colours([back])
    passing = [crop for crop in crops if read_marks([(mark, crop) for mark in marks]).value]
    return sum(not is_alike(_trimmed(crop)[..., :3]) for crop in passing) > _IN_MOTION * len(
        passing
    )


def is_grey(back: NamedPicture) -> bool:
    """So is a dimmed face, though none may have been recorded."""
    return any(max(mark.colour) - min(mark.colour) < _GREY for mark in back_colours([back]))


def add_word(draft: ProfileDraft, label: str, written: str) -> None:
    """A word of another language is then understood in any font and on any ground."""
    if Vocabulary(draft.words, (), None).label(written) is None:
        draft.words.setdefault(cast(Label, label), []).append(written)


def whole(crop: Pixels) -> Example:
    return Example(_trimmed(crop))


def contrast(crop: Pixels) -> float:
    return float(crop.std(axis=(0, 1)).sum())


def back_colours(examples: Sequence[NamedPicture]) -> tuple[MarkSpec, ...]:
    """A back is also known by its colour, unless a card box was said to show that otherwise."""
    cards = [(e.value, from_png(e.png)[..., :3]) for e in examples if e.kind == "card"]
    marks: list[MarkSpec] = []
    backs = (e for e in examples if (e.kind, e.value) == ("card", "back") and e.by_colour)
    for back in (from_png(example.png)[..., :3] for example in backs):
        pixels = back.reshape(-1, 3).astype(np.int32)
        choices = pixels[:: max(1, len(pixels) // 100)]
        shares = (np.linalg.norm(pixels - choices[:, None], axis=2) < _NEAR_COLOUR).mean(axis=1)
        red, green, blue = choices[shares.argmax()].tolist()
        share = float(shares.max())
        mark = MarkSpec("back", (red, green, blue), round(max(_BACK_SHARE, 0.6 * share), 2))
        misleads = any(read_marks([(mark, p)]).value != "" for value, p in cards if value != "back")
        is_known = read_marks([(known, back) for known in marks]).value
        is_paper = min(mark.colour) > 160
        if share >= _BACK_SHARE and not (misleads or is_known or is_paper):
            marks.append(mark)
    return tuple(marks)


def _value(typed: str, kind: Kind) -> str:
    value = " ".join(typed.split())
    if kind == "amount" and (amount := parse_amount(value)):
        value = str(amount)
    elif kind in ("card", "picture") and is_value(card := value.replace("10", "T").title(), "card"):
        value = card
    if not is_value(value, kind):
        wanted = {"amount": "an amount", "number": "a number", "card": "a card, such as Td or 9s"}
        raise RailbirdError(f"{typed!r} is not {wanted.get(kind, 'something this box can show')}")
    return value


def _trimmed(crop: Pixels) -> Pixels:
    inner = crop[TRIM:-TRIM, TRIM:-TRIM]
    return np.dstack((inner, np.full(inner.shape[:2], 255, np.uint8)))


def _disc(crop: Pixels, others: Sequence[Pixels]) -> Pixels | None:
    """The inside of a round marker, which is the same on any ground."""
    for ground in np.median(others, axis=0), min(others, key=contrast), np.median(crop, (0, 1)):
        _, blobs = find_blobs(np.abs(crop.astype(np.int16) - ground).max(axis=2) > _STANDS_OUT)
        box = max((blob.box for blob in blobs), key=lambda box: box.area, default=None)
        if box and box.area >= 4 * _SMALLEST_MARK and max(box[2:]) < 1.5 * min(box[2:]):
            y, x = np.ogrid[: box.height, : box.width]
            mask = np.hypot((2 * x + 1) / box.width - 1, (2 * y + 1) / box.height - 1) < _DISC
            inside = crop[box.slices]
            if inside[mask].std(axis=0).max() >= _FLAT:  # a plain one is known only by its edge
                picture: Pixels = np.dstack((inside, np.full(mask.shape, 255, np.uint8)))
                picture[~mask] = 0
                return picture[extent(mask).slices]
    return None


def _cut_out(crop: Pixels, others: Sequence[Pixels]) -> Pixels | None:
    """A label or a button without what lies behind it, where that can be told."""
    signed, rim = crop.astype(np.int16), np.ones(crop.shape[:2], bool)
    rim[TRIM:-TRIM, TRIM:-TRIM] = False

    def against(ground: np.ndarray) -> Mask:
        differs: Mask = np.abs(signed - ground).max(axis=2) > _STANDS_OUT
        return differs

    # The plainest picture that agrees all round the edge, or else the edge's own colour.
    grounds = sorted((other for other in others if contrast(other) < contrast(crop)), key=contrast)
    for mask in map(against, [*grounds, np.median(crop[rim], axis=0)]):
        if mask[rim].mean() < 0.1 and (mask := _without_specks(mask)).sum() >= _SMALLEST_MARK:
            if crop[mask].std(axis=0).max() < _FLAT:  # it would be found in any patch of its colour
                mask = mask | np.roll(mask, 2, axis=1) | np.roll(mask, -2, axis=1)
            picture: Pixels = (
                np.dstack((crop, np.full(mask.shape, 255, np.uint8))) * mask[..., None]
            )
            return picture[extent(mask).slices]
    return None


def _without_specks(mask: Mask) -> Mask:
    labels, blobs = find_blobs(mask)
    return np.isin(labels, [blob.label for blob in blobs if blob.area >= 6])
