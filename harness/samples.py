"""The bundled recordings, their truth, and pictures made of them."""

from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

from glyphs.profile.spec import load_profile
from harness.pokerth.client import missing_tools
from harness.pokerth.truth import read_lines
from pipeline.capture.agent import Agent
from pipeline.capture.shot import Shot
from pipeline.capture.sources.files import open_recording
from pipeline.client import table_config
from pipeline.reading.frame_reader import FrameReader
from pipeline.reducer.table import Reducer

ROOT = Path(__file__).parents[1]
PACKAGES = ("glyphs", "pipeline", "workers", "railbird")
SHARED = ROOT.parent / "shared/data/pokerth"
POKERTH = load_profile("pokerth")
SIX_HANDED, SHORT_STACKS = "six-handed", "short-stacks"

needs_pokerth = pytest.mark.skipif(bool(missing_tools()), reason=str(missing_tools()))


def video(name):
    return ROOT / f"railbird/demo/{name}.mkv"


def truth(name):
    return read_lines(ROOT / f"tests/fixtures/{name}.truth.jsonl")


def shots(name):
    return iter(open_recording(video(name)))


@cache
def still(name, index=20):
    return next(islice(shots(name), index, None)).bgrx.copy()


def desktop(*windows, size=(2400, 900), time_ms=0, stack=None):
    """A shot of pictures, each given with its x and y, on a noisy wallpaper."""
    screen = _wallpaper(size).copy()
    for picture, x, y in windows:
        target = screen[y : y + picture.shape[0], x : x + picture.shape[1]]
        target[:] = picture[: target.shape[0], : target.shape[1]]
    return Shot(screen, time_ms, stack)


@cache
def _wallpaper(size):
    return np.random.default_rng(1).integers(0, 256, (size[1], size[0], 4), np.uint8)


def capture(source):
    """The (stream, frame) pairs that an agent sends for some shots."""
    agent = Agent("test", [POKERTH])
    return [sent for shot in source for sent in agent.watch(shot)] + agent.close()


@cache
def frames(name):
    return tuple(frame for _, frame in capture(shots(name)))


def outputs(table_frames):
    """One table's frames through OCR and the reducer, with no Redis between them."""
    reader, reducer, found = FrameReader(), None, []
    for frame in table_frames:
        for batch in reader.feed(frame):
            reducer = reducer or (batch.table and Reducer(table_config(batch.table)))
            found += reducer.feed(batch) if reducer else []
    return found
