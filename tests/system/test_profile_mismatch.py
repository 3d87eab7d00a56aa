"""A client whose update has changed its figures, but not its scenery."""

import numpy as np
from structlog.testing import capture_logs

from glyphs.locate.tables import find_tables
from harness import samples
from harness.pokerth.truth import grade
from harness.reducer.screens import hands_of
from harness.samples import POKERTH, SIX_HANDED
from tests.system.test_stages import drain, published, send
from workers.monitor.status import pipeline_status


def updated(shots, until_ms):
    """Every figure is mirrored for so long."""
    ((table, _),) = find_tables(samples.still(SIX_HANDED)[..., 2::-1], [POKERTH])
    boxes = [
        spec.box.moved(*table.anchors[field.seat]).moved(*table.box[:2])
        for field, spec in POKERTH.fields.items()
        if spec.kind in ("amount", "number")
    ]
    start = None
    for shot in shots:
        start, pixels = start or shot.time_ms, shot.bgrx.copy()
        for box in boxes if shot.time_ms - start < until_ms else ():
            pixels[box.slices] = np.flip(pixels[box.slices], 1)
        yield shot._replace(bgrx=pixels)


def test_status_and_the_log_say_so_and_hands_wait_until_it_fits_again(client):
    frames = [frame for _, frame in samples.capture(updated(samples.shots(SIX_HANDED), 14_000))]
    early = [frame for frame in frames if frame.time_ms - frames[0].time_ms < 13_000]
    with capture_logs() as logs:
        send(client, early)
        drain(client, times=10)
    status = pipeline_status(client, "redis://hub")
    assert status.tables[0].sight == "does not fit its profile"
    assert "test/1 does not fit its profile" in status.problems[-1]
    assert "railbird teach" in status.problems[-1]
    assert sum("does not fit its profile" in entry["event"] for entry in logs) == 1
    assert published(client) == []

    verdicts = grade(samples.truth(SIX_HANDED), hands_of(samples.outputs(frames))).values()
    assert list(verdicts)[-2:] == ["exact"] * 2 and not any("wrong" in v for v in verdicts)
