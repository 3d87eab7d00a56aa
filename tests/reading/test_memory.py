from dataclasses import replace

import numpy as np

from glyphs.image.crop_cache import CropCache
from glyphs.profile import spec
from harness.samples import POKERTH


def test_a_full_cache_forgets_the_crop_that_was_seen_longest_ago():
    cache, read = CropCache(size=2), []
    for shade in (1, 2, 1, 3, 1, 2):
        crop = np.full((2, 2, 3), shade, np.uint8)
        cache.get("style", crop, lambda shade=shade: read.append(shade))
    assert read == [1, 2, 3, 2]


def test_old_versions_of_a_profile_are_let_go_and_one_in_use_is_kept(monkeypatch):
    monkeypatch.setattr(spec, "_loaded", spec._loaded.copy())
    for version in range(100):
        spec.remember(replace(POKERTH, reference=f"club@{version}"))
        spec.load_profile("club@0")
    assert [spec.is_loaded(f"club@{version}") for version in (0, 1, 99)] == [True, False, True]
