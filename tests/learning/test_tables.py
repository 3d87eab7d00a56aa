"""Whole tables in a font that no sheet has."""

from decimal import Decimal

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import ImageFont

from glyphs.profile.spec import load_profile
from glyphs.reader import table_reader
from glyphs.values.readings import Reading
from pipeline.capture.agent import Agent
from pipeline.capture.shot import Shot
from pipeline.poker.betting import Kind
from pipeline.reading.frame_reader import FrameReader
from pipeline.reading.name_stabiliser import NameStabiliser
from railbird.practice.playback import Appearance, Playback
from railbird.practice.scene import Scene, SeatState, Stakes


class Shouting:
    """Glyphs that read every name differently from the recogniser."""

    alphabet = ""

    def read_line(self, field, line):
        return None

    def amend(self, field, line, heard):
        return Reading(heard.text.upper(), 1) if heard.text in ("anna", "bert") else None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("theme", "next_hand"), [("modern", {"number": "12346"}), ("classic", {"button": 2})]
)
def test_a_name_keeps_its_reading_until_the_next_hand(tmp_path, theme, next_hand):
    (font := tmp_path / "font.ttf").write_bytes(ImageFont.load_default(10).font_bytes)
    profile = load_profile(f"practice-{theme}")
    agent, ocr, stabiliser, names = Agent("t", [profile]), FrameReader(), NameStabiliser(), []
    reader = table_reader(profile)

    def show(player, **changes):
        players = {1: player, 2: SeatState("other", Decimal(7))}
        scene = Scene(
            number="12345", stakes=Stakes(1, 2, "no-limit", "USD"), players=players, button=1
        )
        playback = Playback([replace(scene, **changes)], Appearance(theme, font))
        playback.advance(0)
        pixels = np.asarray(playback.picture.convert("RGBX"))[..., [2, 1, 0, 3]].copy()
        for _, frame in agent.watch(Shot(pixels, 1000 * len(names))):
            batches = stabiliser.stabilise(ocr.feed(frame, reader), ocr)
            told = [e.value for batch in batches for e in batch.events if e.field == "1.name"]
            names.extend(told or names[-1:])
        return names[-1]

    anna = SeatState("anna", Decimal(9))
    assert show(anna) == "anna"
    reader = reader.with_glyphs(Shouting())
    assert show(replace(anna, label=Kind.FOLD)) in ("anna", None)
    assert show(replace(anna, folded=True)) == "anna"
    assert show(replace(anna, folded=True), **next_hand) == "ANNA"
    assert show(SeatState("bert", Decimal(9)), **next_hand) == "BERT"
