"""What each stage costs, beside decoding the same video to arrays in the same run.

python -m benchmarks.speed [VIDEO]
"""

import os
import sys
import time
from collections import Counter
from pathlib import Path
from unittest import mock

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import structlog

from benchmarks.accuracy import replay
from glyphs import text
from glyphs.font import Font
from glyphs.ink import ink_coverage
from glyphs.profile import load_profile
from pipeline.capture.agent import Agent
from pipeline.capture.files import open_recording
from pipeline.client import scribe_for
from pipeline.evidence import pictures
from pipeline.ocr import FrameReader
from pipeline.reducer.table import Reducer

PROFILE = load_profile("pokerth")
DEFAULT_VIDEO = Path(__file__).parents[1] / "railbird/demo/six-handed.mkv"


def timed(seconds, name, work, *arguments):
    start = time.process_time()
    result = work(*arguments)
    seconds[name] += time.process_time() - start
    return result


def stages(video):
    """CPU seconds by stage, and the frames of the video's one table."""
    seconds, frames = Counter(), []
    agent, reader, reducer = Agent("bench", [PROFILE]), FrameReader(), None
    shots = iter(open_recording(video))
    while shot := timed(seconds, "decode", next, shots, None):
        for _, frame in timed(seconds, "capture", agent.watch, shot):
            frames.append(frame)
            for batch in timed(seconds, "OCR", reader.feed, frame):
                reducer = reducer or Reducer(scribe_for(batch.table))
                timed(seconds, "reducer", reducer.feed, batch)
    return seconds, frames


def amounts(frames):
    """Every different picture of a stack or a bet."""
    specs = {name: spec for name, (_, spec) in PROFILE.fields().items() if spec.sheet == "chips"}
    crops = {}
    for _, canvas in pictures(frames):
        for name, spec in specs.items() if canvas else ():
            crop = canvas.picture[canvas.boxes[name].slices]
            if (key := crop.tobytes()) not in crops:
                crops[key] = ink_coverage(crop, spec.ink)
    return [coverage for coverage in crops.values() if coverage.max() > 0.5]


def lookup_against_matching(frames):
    spec, lines, seconds = PROFILE.font("chips"), amounts(frames), Counter()
    font = Font(spec, PROFILE.image(spec.image, "L"))

    def read_all():
        return [text.read_line(line, font).value for line in lines * 20]

    fast = timed(seconds, "lookup", read_all)
    with mock.patch.object(text._Line, "look_up", lambda _: None):
        assert timed(seconds, "matching", read_all) == fast
    each = {name: 1000 * spent / len(fast) for name, spent in seconds.items()}
    print(
        f"a new amount: {each['lookup']:.2f} ms with exact lookup, {each['matching']:.2f} ms by "
        f"matching alone ({each['matching'] / each['lookup']:.1f}x), over {len(lines)} pictures"
    )


def main(video):
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger("warning"))
    seconds, frames = stages(video)
    for name, spent in seconds.items():
        print(f"{name:<8} {spent:6.2f} s of CPU  {spent / seconds['decode']:5.2f}x decoding")

    start = time.perf_counter()
    for _ in open_recording(video):
        pass
    decoded = time.perf_counter()
    replay(video)
    whole = time.perf_counter() - decoded
    print(f"replay   {whole:6.2f} s elapsed {whole / (decoded - start):5.2f}x decoding")

    sent = sum(len(frame.tiles) for frame in frames)
    raw = len(frames) * frames[0].key.width * frames[0].key.height * 3
    rate = sent / (frames[-1].time_ms - frames[0].time_ms)
    print(f"frames   {rate:6.1f} KB/s      {raw / sent:5.0f}x smaller than raw")
    lookup_against_matching(frames)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else DEFAULT_VIDEO)
