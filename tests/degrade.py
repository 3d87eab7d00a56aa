"""Makes shots worse in the ways that real recordings are."""

import tempfile
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from pipeline.capture.shot import Shot
from pipeline.capture.sources.files import open_recording

_MILLISECONDS = Fraction(1, 1000)


def thinned(shots, fps):
    """What a recorder at this rate would have caught."""
    last = due = None
    for shot in shots:
        while last and due < shot.time_ms:
            yield last._replace(time_ms=round(due))
            due += 1000 / fps
        last, due = shot, due or shot.time_ms
    if last:
        yield last._replace(time_ms=round(due))


def scaled(shots, scale, scaler="BICUBIC"):
    for shot in shots:
        frame = av.VideoFrame.from_ndarray(shot.bgrx, format="bgra")
        width, height = (2 * round(side * scale / 2) for side in (frame.width, frame.height))
        pixels = frame.reformat(width, height, interpolation=scaler).to_ndarray()
        yield Shot(pixels.view(np.uint8), shot.time_ms)


def compressed(shots, crf, preset="medium"):
    """Through H.264 with 4:2:0 colour, and back."""
    with tempfile.TemporaryDirectory() as folder:
        path, stream = Path(folder, "video.mkv"), None
        with av.open(str(path), "w") as video:
            for shot in shots:
                height, width = (side // 2 * 2 for side in shot.bgrx.shape[:2])
                if stream is None:
                    options = {"crf": str(crf), "preset": preset, "threads": "1"}
                    stream, start = video.add_stream("libx264", 10, options), shot.time_ms
                    stream.width, stream.height, stream.pix_fmt = width, height, "yuv420p"
                    stream.codec_context.time_base = _MILLISECONDS
                frame = av.VideoFrame.from_ndarray(shot.bgrx[:height, :width].copy(), format="bgra")
                frame.pts, frame.time_base = shot.time_ms - start, _MILLISECONDS
                video.mux(stream.encode(frame))
            video.mux(stream.encode(None))
        shift = None
        for shot in open_recording(path):
            shift = start - shot.time_ms if shift is None else shift
            yield shot._replace(time_ms=shot.time_ms + shift)
