"""Makes shots worse in the ways that real recordings are."""

import tempfile
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from PIL import Image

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


def tinted(shots, gains, within_ms=0):
    """By a night light that takes so long to come on. `gains` are of red, green and blue."""
    start = None
    for shot in shots:
        start = start or shot.time_ms
        share = min(1, (shot.time_ms - start) / within_ms) if within_ms else 1
        levels = np.arange(256) * (1 + share * (np.array([*gains[::-1], 1])[:, None] - 1))
        image = Image.fromarray(np.ascontiguousarray(shot.bgrx))
        yield shot._replace(bgrx=np.asarray(image.point(np.rint(levels).ravel().tolist())))


BT601, BT709, BT2020 = (0.299, 0.114), (0.2126, 0.0722), (0.2627, 0.0593)
_TO_BT2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.088, 0.8956]])


def _wide_light(rgb, gamma):
    srgb = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return (rgb**gamma if gamma else srgb) @ _TO_BT2020.T.astype(np.float32)


def pq(rgb, nits=203, gamma=None):
    """By SMPTE ST 2084, with white at so many cd/m²."""
    light = (_wide_light(rgb, gamma) * nits / 10_000) ** (2610 / 16384)
    return ((3424 + 2413 * 32 * light) / (4096 + 2392 * 32 * light)) ** (2523 / 32)


def hlg(rgb, nits=203, gamma=None):
    """By ITU-R BT.2100, for a display of 1,000 cd/m²."""
    shown = _wide_light(rgb, gamma) * nits / 1000
    luma = (shown @ np.float32([0.2627, 0.678, 0.0593])).clip(1e-9)[..., None]
    scene = shown * luma ** (1 / 1.2 - 1)
    high = 0.17883277 * np.log((12 * scene - 0.28466892).clip(1e-9)) + 0.55991073
    return np.where(scene <= 1 / 12, np.sqrt(3 * scene), high)


def filmed(shots, path, matrix=BT601, is_full=False, curve=None, aspect=1, crf=0, **tags):
    """As 4:2:0 H.264 by the standards' formulas, whatever `tags` say. With a `curve`, 10 bit."""
    (red, blue), stream, depth = matrix, None, 4 if curve else 1
    weights = np.float32([red, 1 - red - blue, blue])
    black, white, span = (0, 255, 255) if is_full else (16, 235, 224)
    form = "yuv420p10le" if curve else "yuv420p"
    with av.open(str(path), "w") as video:
        for shot in shots:
            image = shot.image
            size = round(image.width / aspect) // 2 * 2, image.height // 2 * 2
            image = image.resize(size, Image.Resampling.BICUBIC, (0, 0, size[0] * aspect, size[1]))
            rgb = np.asarray(image, np.float32) / 255
            rgb = curve(rgb) if curve else rgb
            luma = rgb @ weights
            planes = [black + (white - black) * luma]
            for channel, weight in (2, blue), (0, red):
                chroma = Image.fromarray(np.float32(rgb[..., channel] - luma)).reduce(2)
                planes.append(128 + span * np.asarray(chroma) / (2 - 2 * weight))
            data = np.rint(depth * np.concatenate([p.ravel() for p in planes]).clip(0, 255))
            data = data.astype(np.uint16 if curve else np.uint8)
            frame = av.VideoFrame(*size, form)
            ends = np.cumsum([plane.size for plane in planes])[:-1]
            for plane, part in zip(frame.planes, np.split(data, ends), strict=True):
                rows = np.frombuffer(plane, data.dtype).reshape(plane.height, -1)
                rows[:, : plane.width] = part.reshape(plane.height, -1)
            if stream is None:
                options = {"crf": str(crf), "preset": "veryfast", "threads": "1"}
                stream = video.add_stream("libx264", 10, options, pix_fmt=form, **tags)
                (stream.width, stream.height), start = size, shot.time_ms
                stream.codec_context.time_base = _MILLISECONDS
                stream.codec_context.sample_aspect_ratio = Fraction(aspect)
            frame.pts, frame.time_base = shot.time_ms - start, _MILLISECONDS
            video.mux(stream.encode(frame))
        video.mux(stream.encode(None))
    return open_recording(path)
