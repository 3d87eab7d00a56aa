from itertools import islice

import numpy as np
import pytest
from PIL import Image, ImageFilter

from glyphs.match.blurred import read_writing
from glyphs.match.font import Font
from glyphs.reader import table_reader
from harness import samples
from harness.degrade import compressed, scaled
from harness.pokerth.truth import grade
from harness.reducer.screens import hands_of
from harness.samples import POKERTH, SHORT_STACKS, SIX_HANDED
from pipeline.reading.canvas import pictures
from pipeline.reading.frame_reader import FrameReader

FELT, WHITE = (20, 85, 0), (240, 240, 240)


def sent(shots):
    return [frame for _, frame in samples.capture(shots)]


def opening(name, count):
    return islice(samples.shots(name), count)


def last_values(frames):
    reader = FrameReader()
    for frame in frames[:-1]:
        reader.feed(frame, table_reader(samples.POKERTH))
    return reader.state.values


@pytest.mark.slow
def test_the_first_hand_of_a_compressed_recording_is_exact():
    frames = sent(compressed(opening(SHORT_STACKS, 90), 23, "veryfast"))
    verdicts = grade(samples.truth(SHORT_STACKS)[:1], hands_of(samples.outputs(frames)))
    assert list(verdicts.values()) == ["exact"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scale", "scaler", "crf"),
    [(0.75, "LANCZOS", None), (1.5, "POINT", None), (2, "BILINEAR", None), (1.5, "BICUBIC", 23)],
)
@pytest.mark.parametrize("name", [SIX_HANDED, SHORT_STACKS])
def test_every_field_reads_as_it_does_in_the_original(name, scale, scaler, crf):
    original = list(opening(name, 9))[7:]
    shots = scaled(original, scale, scaler)
    values = last_values(sent(compressed(shots, crf, "veryfast") if crf else shots))
    assert values == last_values(sent(original))


@pytest.mark.slow
def test_codec_noise_is_held_back_and_a_real_change_is_not():
    rng, first = np.random.default_rng(1), next(islice(samples.shots(SIX_HANDED), 20, None))
    grainy = [first.bgrx + rng.integers(-2, 3, first.bgrx.shape) for _ in range(6)]
    grainy = [pixels.clip(0, 255).astype(np.uint8) for pixels in grainy]
    grainy[5][100:104, 300:304] = 255
    frames = sent(first._replace(bgrx=g, time_ms=1000 * n) for n, g in enumerate(grainy))
    assert [bool(frame.tiles) for frame in frames[2:6]] == [False, False, False, True]
    *_, (_, canvas) = pictures(frames[:6])
    assert (canvas.picture[74:78, 294:298] == 255).all()


def test_a_lossless_source_is_passed_on_to_the_last_level():
    first = next(islice(samples.shots(SIX_HANDED), 20, None))
    touched = first.bgrx.copy()
    touched[100:300, 300:600, 1] |= 1
    *_, (_, canvas) = pictures(sent([first, first._replace(bgrx=touched)])[:2])
    assert np.array_equal(canvas.picture, touched[26:405, 6:1018, 2::-1])


class Typesetter:
    """Sets text from the name sheet as the client does, on quarter pixels, and then spoils it."""

    def __init__(self):
        spec = POKERTH.font("name")
        self.font = Font(spec, POKERTH.image(spec.image, "L"))
        self.rng = np.random.default_rng(1)

    def read(self, text, blur, grain):
        ink, pen = np.zeros((self.font.height, 104)), 2 + self.rng.random()
        for character in text:
            first = self.font.texts.tolist().index(character)
            glyph = self.font.glyphs[first + int(pen % 1 * 4)]
            left = round(int(pen * 4) / 4 - glyph.pen)
            ink[:, left : left + glyph.image.shape[1]] += glyph.image
            pen += glyph.advance
        pixels = FELT + ink.clip(0, 1)[..., None] * np.subtract(WHITE, FELT)
        image = Image.fromarray(pixels.astype(np.uint8)).filter(ImageFilter.GaussianBlur(blur))
        pixels = np.asarray(image) + self.rng.normal(0, grain, (*ink.shape, 1))
        return read_writing(pixels.clip(0, 255).astype(np.uint8), WHITE, self.font).value


NAMES = ["Illinois", "lIIl1Il", "corn_com", "a.b'c-d", "O0o8B6", "Éîñöüç", "vvw|i!"]


def test_look_alikes_and_small_marks_survive_blur():
    typesetter = Typesetter()
    assert [typesetter.read(name, 0.5, 6) for name in NAMES] == NAMES


@pytest.mark.slow
@pytest.mark.parametrize(("blur", "grain"), [(0.6, 20), (0.8, 10), (1.2, 5), (0.3, 40)])
def test_figures_past_reading_are_unreadable_and_never_others(blur, grain):
    typesetter = Typesetter()
    for text in ("$8,368", "5.06", "1,719", "980", "$3,580.86"):
        assert typesetter.read(text, blur, grain) in (text, None)
