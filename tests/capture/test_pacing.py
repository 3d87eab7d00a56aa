import numpy as np
import pytest

from glyphs.image.geometry import Box
from pipeline.capture.pacing import SearchPacer
from pipeline.capture.shot import Shot, Window

AREA = Box(0, 0, 400, 400)


def searches(flickering, seconds=50):
    """When a screen with one table is searched, once the start-up is over."""
    pacer, screen, times = SearchPacer(), np.zeros((400, 800, 4), np.uint8), []
    for time_ms in range(0, 1000 * seconds, 100):
        if time_ms >= 3000:
            screen[flickering.slices] += 50
        if pacer.is_due(Shot(screen, time_ms), [AREA], any_displaced=False) and time_ms >= 3000:
            times.append(time_ms)
    return times


def test_play_at_a_table_starts_no_search():
    assert searches(AREA) == []


def test_a_small_change_elsewhere_is_searched_once_and_then_seldom():
    assert np.diff(searches(Box(600, 100, 40, 40), seconds=200)).tolist() == [120_000]


def test_a_log_that_fills_beside_a_table_is_searched_less_and_less():
    pacer, screen, times = SearchPacer(), np.zeros((400, 800, 4), np.uint8), []
    for second in range(390):
        screen[second // 20 * 16, 512 + second % 20 // 10 * 16] = 255
        if pacer.is_due(Shot(screen, 1000 * second), [AREA], any_displaced=False):
            times.append(second)
    assert np.diff(times).tolist() == [1, 20, 40, 80, 120, 120]


def test_a_table_sized_change_is_searched_at_once_but_not_for_ever():
    times = searches(Box(450, 0, 350, 400))
    assert times[0] == 3000
    assert 18 <= sum(time_ms >= 40_000 for time_ms in times) <= 21


TABLE = Window(1, "table", AREA, minimised=False)
BESIDE = Window(2, "beside the table", Box(500, 0, 300, 400), minimised=False)
ACROSS = Window(3, "across its edge", Box(390, 0, 100, 400), minimised=False)


@pytest.mark.parametrize(
    ("before", "after", "is_searched"),
    [
        ((TABLE, BESIDE), (BESIDE, TABLE), False),
        ((BESIDE, TABLE), (TABLE, BESIDE), False),
        ((TABLE, ACROSS), (ACROSS, TABLE), False),
        ((ACROSS, TABLE), (TABLE, ACROSS), True),
        ((TABLE,), (TABLE, BESIDE), True),
        ((TABLE, BESIDE._replace(minimised=True)), (TABLE, BESIDE), True),
        ((TABLE, BESIDE), (TABLE, BESIDE._replace(box=BESIDE.box.moved(-5, 0))), True),
    ],
)
def test_windows_start_a_search_only_if_more_of_one_shows(before, after, is_searched):
    pacer, screen = SearchPacer(), np.zeros((400, 800, 4), np.uint8)
    for time_ms in range(0, 3000, 100):
        pacer.is_due(Shot(screen, time_ms, before), [AREA], any_displaced=False)
    assert pacer.is_due(Shot(screen, 3000, after), [AREA], any_displaced=False) == is_searched
