from itertools import islice

import numpy as np
import pytest

from glyphs.image.geometry import Box
from harness import samples
from harness.pokerth.truth import grade
from harness.reducer.screens import hands_of
from harness.samples import POKERTH, SHORT_STACKS, SIX_HANDED, desktop, outputs, still, truth
from pipeline.capture.agent import Agent
from pipeline.capture.shot import Window
from pipeline.reading.canvas import pictures

SECRET = (255, 0, 255, 0)


def story(*scenes):
    """For each scene, the (table number, sight, is keyframe) of the frames sent."""
    agent = Agent("test", [POKERTH])
    return [
        [(int(key.rpartition("-")[2]), f.sight, bool(f.key)) for key, f in agent.watch(scene)]
        for scene in scenes
    ]


def verdicts(name, frames):
    return [v.partition(":")[0] for v in grade(truth(name), hands_of(outputs(frames))).values()]


def test_frames_never_go_back_in_time_though_their_shots_do():
    times = 5000, 6000, 1000, 2000
    sent = samples.capture(desktop((still(SIX_HANDED), 0, 0), time_ms=ms) for ms in times)
    frames = [frame for _, frame in sent][:-1]
    assert [frame.time_ms for frame in frames] == [5000, 6000, 6000, 7000]
    assert frames[2].time_ms + frames[2].key.table.clock_ms == 1000


@pytest.mark.slow
@pytest.mark.parametrize("name", [SIX_HANDED, SHORT_STACKS])
def test_a_recording_gives_the_hands_of_the_clients_log(name):
    assert verdicts(name, samples.frames(name)) == ["exact"] * 6


def test_two_tables_keep_their_streams_when_they_swap_places():
    six, short = still(SIX_HANDED), still(SHORT_STACKS)
    agent = Agent("test", [POKERTH])
    first = agent.watch(desktop((six, 3, 7), (short, 1200, 101)))
    second = agent.watch(desktop((six, 1250, 30), (short, 0, 0), time_ms=1000))
    assert [frame.key.table.name for _, frame in first] == ["test/1", "test/2"]
    assert [(key, frame.seq, frame.sight, frame.tiles) for key, frame in second] == [
        (key, 2, "visible", b"") for key, _ in first
    ]


def test_without_a_window_list_a_table_opens_hides_returns_and_is_forgotten():
    table, note = (still(SIX_HANDED), 50, 50), (np.full((60, 90, 4), 200, np.uint8), 90, 255)
    assert story(
        desktop(),
        desktop(table, time_ms=100),
        desktop(table, time_ms=200),
        desktop(table, (note[0][:, :70], 200, 250), time_ms=300),
        desktop(time_ms=400),
        desktop(table, time_ms=500),
        desktop(time_ms=40_000),
    ) == [
        [],
        [(1, "visible", True)],
        [],
        [(1, "covered", False)],
        [(1, "out of sight", False)],
        [(1, "visible", True)],
        [(1, "closed", False)],
    ]


def test_the_window_list_tells_covered_from_minimised_from_closed():
    table = (still(SIX_HANDED), 0, 0)
    own = Window(7, "Table", Box(0, 0, 1030, 630), False)
    other = Window(8, "Mail", Box(500, 100, 20, 20), False)
    stacks = [(other, own), (own, other), (own._replace(minimised=True),), (own,), (other,)]
    scenes = [desktop(table, time_ms=100 * i, stack=stack) for i, stack in enumerate(stacks)]
    sights = [sight for ((_, sight, _),) in story(*scenes)]
    assert sights == ["visible", "covered", "minimised", "visible", "closed"]


def test_a_table_partly_off_the_screen_is_not_read():
    assert story(desktop((still(SIX_HANDED), 1500, 0))) == [[]]


@pytest.mark.slow
@pytest.mark.parametrize("x", range(0, 1000, 170))
@pytest.mark.parametrize("y", [0, 150, 330])
def test_nothing_of_another_window_leaves_the_machine(x, y):
    table, window = (still(SIX_HANDED), 0, 0), (np.full((140, 200, 4), SECRET, np.uint8), x, y)
    scenes = [desktop(table), desktop(table, window, time_ms=100), desktop(table, time_ms=200)]
    sent = [frame for _, frame in samples.capture(scenes)]
    seen = [canvas.picture.copy() for _, canvas in pictures(sent) if canvas]
    assert len(seen) == 2
    assert all(np.array_equal(picture, table[0][26:405, 6:1018, 2::-1]) for picture in seen)


@pytest.mark.slow
def test_a_table_covered_for_a_while_loses_only_the_hands_of_that_while():
    def covering(shots):
        for index, shot in enumerate(shots):
            pixels = shot.bgrx.copy()
            if 10 <= index < 45:
                pixels[100:400, 200:700] = SECRET
            yield shot._replace(bgrx=pixels)

    frames = [frame for _, frame in samples.capture(covering(samples.shots(SIX_HANDED)))]
    assert verdicts(SIX_HANDED, frames) == ["partial", *["exact"] * 5]
    assert hands_of(outputs(frames))[0]["problem_codes"][-1] == "out_of_sight"


@pytest.mark.slow
def test_lost_frames_blind_the_reader_until_the_next_keyframe_and_no_longer():
    frames = [frame for frame in samples.frames(SIX_HANDED) if frame.seq != 20]
    found = verdicts(SIX_HANDED, frames)
    assert found[0] == "partial" and found[-3:] == ["exact"] * 3 and "wrong" not in found


@pytest.mark.slow
def test_a_still_table_sends_a_heartbeat_and_no_pixels():
    scenes = [desktop((still(SIX_HANDED), 0, 0), time_ms=500 * i) for i in range(100)]
    frames = [frame for _, frame in islice(samples.capture(scenes), 1, None)]
    assert [frame.seq for frame in frames] == list(range(2, 53))  # one soon, then each second
    assert not any(frame.tiles for frame in frames)


def test_a_table_waits_for_its_window_to_be_listed():
    other = Window(1, "Terminal", Box(2000, 0, 300, 300), False)
    own = Window(2, "PokerTH", Box(0, 0, 1200, 800), False)
    agent, table = Agent("test", [POKERTH]), (still(SIX_HANDED), 3, 7)
    assert agent.watch(desktop(table, time_ms=100, stack=(other,))) == []
    ((_, frame),) = agent.watch(desktop(table, time_ms=200, stack=(other, own)))
    assert frame.key.table.title == "PokerTH"
