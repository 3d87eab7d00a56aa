from dataclasses import replace

import numpy as np

from glyphs import profile
from glyphs.memory import Memory
from tests.samples import POKERTH


def test_a_full_memory_forgets_the_crop_that_was_seen_longest_ago():
    memory, read = Memory(size=2), []
    for shade in (1, 2, 1, 3, 1, 2):
        crop = np.full((2, 2, 3), shade, np.uint8)
        memory.get("style", crop, lambda shade=shade: read.append(shade))
    assert read == [1, 2, 3, 2]


def test_old_versions_of_a_profile_are_let_go_and_one_in_use_is_kept(monkeypatch):
    monkeypatch.setattr(profile, "_loaded", profile._loaded.copy())
    for version in range(100):
        profile.remember(replace(POKERTH, reference=f"club@{version}"))
        profile.load_profile("club@0")
    assert [profile.is_loaded(f"club@{version}") for version in (0, 1, 99)] == [True, False, True]
