"""Turns HDR video of a screen back into the sRGB picture that the screen was given.

A desktop puts ordinary windows into HDR by a plain change of scale and primaries, which can be
undone. A tone map that is made for films would bend the colours instead.
"""

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from glyphs.image.geometry import Floats, Pixels

_PQ, _HLG = 16, 18  # transfer characteristics, as H.273 numbers them
_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]], np.float32
)
_LUMA = np.array([0.2627, 0.678, 0.0593], np.float32)
_HLG_GAMMA = 1.2
_GRID = 5
_WHITEST = 0.9995  # quantile
_DIMMEST_WHITE, _NO_SCREENS_WHITE = 0.45, 0.88  # of the signal; in PQ, 55 and 3,300 cd/m²
_BRIGHTER = 0.02  # of the signal, for the white to count as another
_OUT_OF_GAMUT = 0.03  # of the picture
_STEPS = 8191  # of light, from black to white


def is_hdr(frame: av.VideoFrame) -> bool:
    return frame.color_trc in (_PQ, _HLG)


class ToneMap:
    """No tag says how bright a window's white was, so it is the brightest white seen so far."""

    def __init__(self) -> None:
        self._reformatter = VideoReformatter()
        self._white = 0.0
        self._is_wide = True
        self._light = np.zeros(0, np.float32)
        light = np.arange(_STEPS + 1) / _STEPS
        srgb = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
        self._srgb = np.rint(255 * srgb).astype(np.uint8)
        self._signal = np.zeros((0, 0, 3), np.uint16)
        self._pixels: Pixels = np.zeros((0, 0, 4), np.uint8)

    def bgrx(self, frame: av.VideoFrame) -> Pixels:
        converted = self._reformatter.reformat(frame, format="rgb48le", threads=1)
        before, self._signal = self._signal, converted.to_ndarray().view(np.uint16)
        signal = self._signal
        if (
            self._calibrate(signal[::_GRID, ::_GRID], frame.color_trc)
            or before.shape != signal.shape
        ):
            self._pixels = np.zeros((*signal.shape[:2], 4), np.uint8)
            rows = np.arange(len(signal))
        else:
            self._pixels = self._pixels.copy()
            rows = np.flatnonzero((signal != before).reshape(len(signal), -1).any(axis=1))
        if self._white > _NO_SCREENS_WHITE and not self._is_wide:  # only its tags are HDR
            self._pixels[rows, :, 2::-1] = signal[rows] >> 8
        else:
            light = self._light.take(signal[rows])
            if frame.color_trc == _HLG:
                light *= ((light @ _LUMA / _STEPS) ** (_HLG_GAMMA - 1))[..., None]
            light = light @ _TO_BT709.T if self._is_wide else light
            self._pixels[rows, :, 2::-1] = self._srgb.take(light.astype(np.int32), mode="clip")
        return self._pixels

    def _calibrate(self, samples: np.ndarray, transfer: int) -> bool:
        """True if the mapping has changed."""
        white = max(float(np.quantile(samples @ _LUMA, _WHITEST)) / 65535, _DIMMEST_WHITE)
        if is_changed := white > self._white + _BRIGHTER:
            self._white = white
            light = _light(np.append(np.linspace(0, 1, 65536), white), transfer)
            self._light = light[:-1] * (_STEPS / light[-1])
        if self._is_wide:
            # A screen's colours all lie within BT.709, unless they were never made wider.
            light = self._light.take(samples.reshape(-1, 3)) @ _TO_BT709.T
            outside = light.min(axis=1) < -0.08 * light.max(axis=1) - 0.001 * _STEPS
            self._is_wide = bool(outside.mean() < _OUT_OF_GAMUT)
            is_changed |= not self._is_wide
        return is_changed


def _light(signal: np.ndarray, transfer: int) -> Floats:
    """By ITU-R BT.2100, on any scale."""
    if transfer == _PQ:
        root = signal ** (1 / 78.84375)
        light = ((root - 0.8359375).clip(0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578)
    else:
        high = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        light = np.where(signal <= 0.5, signal**2 / 3, high)
    return np.asarray(light, np.float32)
