import numpy as np

from glyphs.image.crop_cache import CropCache


def test_a_full_cache_forgets_the_crop_that_was_seen_longest_ago():
    cache, read = CropCache(size=2), []
    for shade in (1, 2, 1, 3, 1, 2):
        crop = np.full((2, 2, 3), shade, np.uint8)
        cache.get("style", crop, lambda shade=shade: read.append(shade))
    assert read == [1, 2, 3, 2]
