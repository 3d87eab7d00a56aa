"""Video as people really have it reads like the original, or says what is wrong with it."""

from fractions import Fraction
from functools import cache, partial
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from glyphs.profile.spec import load_profile
from harness import samples
from harness.degrade import BT709, BT2020, compressed, filmed, hlg, pq, scaled, tinted
from harness.pokerth.truth import grade
from harness.reducer.screens import hands_of
from harness.samples import POKERTH, SIX_HANDED, still
from pipeline.capture.agent import Agent
from pipeline.capture.shot import Shot
from pipeline.client import no_table_error
from railbird import read_screenshot
from railbird.practice.playback import Appearance, Playback
from railbird.practice.video import frames
from tests.capture.test_covers import Hub
from tests.practice.test_reading import SCENE

NIGHT_LIGHT = 1, 0.76, 0.52
HDR = {"matrix": BT2020, "colorspace": 9, "color_primaries": 9}
VIDEOS = {
    "untagged BT.709": {"matrix": BT709},
    "BT.601 tagged as BT.709": {"colorspace": 1},
    "untagged full range": {"matrix": BT709, "is_full": True},
    "limited range tagged as full": {"color_range": 2},
    "PQ": {"curve": pq, "color_trc": 16, **HDR},
    "PQ from gamma 2.4": {"curve": partial(pq, nits=100, gamma=2.4), "color_trc": 16, **HDR},
    "HLG": {"curve": hlg, "color_trc": 18, **HDR},
    "only tagged as PQ": {"curve": lambda rgb: rgb, "color_trc": 16, **HDR},
    "narrow pixels": {"aspect": Fraction(3, 4)},
    "wide pixels": {"aspect": Fraction(4, 3)},
}


@cache
def original(client):
    if client == "pokerth":
        return Shot(still(SIX_HANDED, 60)[:420], 1)
    _, image = next(frames([Playback([SCENE], Appearance(client.partition("-")[2]))]))
    return Shot(np.pad(np.asarray(image)[..., ::-1], ((0, 0), (0, 0), (0, 1))), 1)


def read(client, shots):
    hub = Hub(load_profile(client))
    for shot in shots:
        hub.watch(shot)
    return hub.values


@pytest.mark.slow
@pytest.mark.parametrize("kind", VIDEOS)
def test_a_video_reads_like_the_original(tmp_path, kind):
    shot = original("pokerth")
    screen = scaled([shot], 4 / 3) if kind == "wide pixels" else [shot]  # else detail is lost
    video = filmed(screen, tmp_path / "video.mkv", **VIDEOS[kind])
    assert read("pokerth", video) == read("pokerth", [shot]) | {"board2": "8d"}


@pytest.mark.slow
@pytest.mark.parametrize("client", ["pokerth", "practice-classic"])
def test_a_tinted_screenshot_reads_like_the_original(tmp_path, client):
    snapshots = []
    for shot in original(client), *tinted([original(client)], NIGHT_LIGHT):
        shot.image.save(tmp_path / "table.bmp")
        snapshots.append(read_screenshot(tmp_path / "table.bmp", client))
    assert snapshots[0].board and snapshots[0] == snapshots[1]


@pytest.mark.slow
def test_a_tint_that_comes_on_during_a_hand_loses_nothing():
    shots = tinted(islice(samples.shots(SIX_HANDED), 100), NIGHT_LIGHT, within_ms=8000)
    sent = [frame for _, frame in samples.capture(shots)]
    assert {frame.sight for frame in sent[:-1]} == {"visible"}
    verdicts = grade(samples.truth(SIX_HANDED), hands_of(samples.outputs(sent)))
    assert next(iter(verdicts.values())) == "exact"


def test_once_a_tint_has_gone_every_pixel_is_sent_as_it_is():
    shot, hub = original("pokerth"), Hub()
    hub.watch(*tinted([shot], NIGHT_LIGHT)).watch(shot._replace(time_ms=100))
    assert np.array_equal(hub.picture, shot.rgb[hub.agent.in_view[0].slices])


def test_a_table_whose_video_turns_poor_is_called_poor():
    shot = original("pokerth")
    poor = next(compressed([shot._replace(time_ms=100)], 42, "veryfast"))
    assert [frame.sight for _, frame in samples.capture([shot, poor])][:2] == [
        "visible",
        "too poor to read",
    ]


def _covered(shots):
    for shot in shots:
        pixels = shot.bgrx.copy()
        pixels[20:160, 200:600] = 200
        yield shot._replace(bgrx=pixels)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (partial(compressed, crf=34, preset="veryfast"), "too poor"),
        (partial(scaled, scale=0.5), "too small"),
        (lambda shots: [Shot(shot.bgrx[:, :900], 0) for shot in shots], "outside the picture"),
        (_covered, "something covers"),
    ],
)
def test_a_video_that_gives_no_table_is_told_the_cause(spoil, cause):
    agent = Agent("test", [POKERTH])
    assert agent.watch(*spoil([original("pokerth")])) == []
    assert cause in str(no_table_error(Path("video.mkv"), [POKERTH], agent.samples))


def test_a_picture_of_no_table_is_told_no_cause():
    felt = Image.new("RGB", (900, 600), (24, 100, 0))
    assert "no poker table was found" in str(no_table_error(Path("video.mkv"), [POKERTH], [felt]))
