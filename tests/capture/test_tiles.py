import numpy as np
import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from pipeline.tiles import CorruptFrameError, TileDecoder, TileEncoder


@given(st.integers(1, 100), st.integers(1, 100), st.integers(0, 2**32))
def test_every_picture_comes_back_exactly(width, height, seed):
    rng = np.random.default_rng(seed)
    encoder, decoder = TileEncoder(width, height), TileDecoder(width, height)
    bgrx = rng.integers(0, 256, (height, width, 4), np.uint8)
    for _ in range(3):
        decoder.apply(encoder.encode(bgrx))
        assert np.array_equal(decoder.picture, bgrx[..., 2::-1])
        bgrx[rng.integers(height) :, rng.integers(width) :, rng.integers(3)] ^= 7


def test_only_changed_tiles_travel():
    bgrx = np.random.default_rng(1).integers(0, 256, (300, 500, 4), np.uint8)
    encoder, decoder = TileEncoder(500, 300), TileDecoder(500, 300)
    decoder.apply(encoder.encode(bgrx))
    bgrx[..., 3] ^= 255
    assert encoder.encode(bgrx) == b""
    bgrx[70, 100, 0] ^= 1
    payload = encoder.encode(bgrx)
    assert len(payload) < 100
    assert np.argwhere(decoder.apply(payload)).tolist() == [[2, 3]]


@pytest.mark.parametrize(
    "payload", [b"junk", zstandard.compress(b"\xff" * 9), zstandard.compress(bytes(10**7))]
)
def test_a_corrupt_or_oversized_payload_is_refused(payload):
    with pytest.raises(CorruptFrameError):
        TileDecoder(64, 64).apply(payload)
