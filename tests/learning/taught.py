"""Made-up names and amounts, as samples to learn from."""

from functools import cache
from random import Random

import numpy as np
from font_source_sans_pro import font_files_ttf as sans
from font_source_serif_pro import font_files_ttf as serif

from glyphs.image.lines import find_line
from glyphs.learning.packing import pack, unpack
from glyphs.learning.samples import Sample, SampleVerdict
from glyphs.learning.state import LearningState
from glyphs.values.field import parse_field
from glyphs.values.readings import Way
from harness.writing import Pen

SANS = Pen(sans["SourceSansPro"], 15)
SERIF = Pen(serif["SourceSerifProSemibold"], 15, ink=(20, 20, 20), paper=(235, 230, 215))
FINE = Pen(sans["SourceSansProBold"], 14, fine=True, noise=2)
TOUCHING = Pen(sans["SourceSansProBold"], 15, tracking=-1)

LETTERS = "ACIMNOST_.01247" + 2 * "abcdeghiklmnoprsuvwx"


def names(count, seed=0):
    rng = Random(seed)
    words = ["".join(rng.choices(LETTERS, k=4)) + rng.choice("aeo") for _ in range(2 * count)]
    return [rng.choice(("", "", " ")).join(words[at::count]) for at in range(count)]


def amounts(count, digits="0123456789", seed=0):
    rng = Random(seed)
    return ["${}{}.{}{}".format(*rng.choices(digits, k=4)) for _ in range(count)]


def line(pen, text, dimmed=False):
    return find_line(pen.write(text, np.random.default_rng(len(text)), dimmed))


def sample(pen, text, said=None, field="1.name", verdict=SampleVerdict.NONE, way=Way.RECOGNISER):
    return Sample(field, line(pen, text).coverage, said or text, way, verdict)


def stacks(pen, texts, verdict=SampleVerdict.CONFIRMED, way=Way.RECOGNISER):
    return [sample(pen, text, field="1.stack", verdict=verdict, way=way) for text in texts]


def learned_from(*batches):
    """Batch N is learned at N * 1000 seconds."""
    state = LearningState()
    for number, batch in enumerate(batches, 1):
        state.learn(batch, number * 1000)
    return state


def lettered(pen):
    """A learning state that knows `LETTERS`, as it comes back from disk."""
    return unpack(_lettered(pen), LearningState)


@cache
def _lettered(pen):
    samples = [sample(pen, name) for name in names(60)]
    return pack(learned_from(samples[:30], samples[30:]))


def read(state, pen, text, field="1.name", dimmed=False):
    reading = state.sheets().read_line(parse_field(field), line(pen, text, dimmed))
    return reading and reading.value
