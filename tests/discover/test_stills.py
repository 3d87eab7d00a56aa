"""One picture of a generated client, whose fonts and decks training never used."""

import json
from decimal import Decimal
from functools import cache
from itertools import islice

import pytest
from PIL import Image

from glyphs.errors import RailbirdError
from harness import samples
from harness.designs.others import pictures
from harness.designs.play import FRAME_MS, Playback
from harness.designs.style import design
from railbird import read_screenshot
from tests.commands import json_lines

pytestmark = pytest.mark.slow

CASES = samples.SHARED.with_name("cases")


@cache
def on_the_flop(seed):
    """The picture and the scene of the first bet that stands on a flop."""
    table, time_ms = Playback(design(seed), 3), 0
    while table.scene.slides or not (table.scene.board and table.scene.total > table.scene.pot):
        assert not table.has_ended
        table.advance(time_ms := time_ms + FRAME_MS)
    return table.picture.copy(), table.scene


@pytest.mark.parametrize(("seed", "zoom"), [(1, 1), (2, 1), (3, 0.6), (3, 2.9), (5, 1), (6, 1)])
def test_a_table_that_no_profile_knows(here, seed, zoom):
    picture, scene = on_the_flop(seed)
    picture.resize([round(side * zoom) for side in picture.size]).save("table.jpg", quality=90)
    snapshot = read_screenshot("table.jpg")
    read = [(seat.stack or 0, seat.bet or 0) for seat in snapshot.seats]
    assert sorted(read) == sorted((player.stack, player.bet) for player in scene.players.values())
    assert snapshot.board == [*scene.board]
    assert snapshot.pot == (None if "pot" in snapshot.unsure else scene.total)
    buttons = [seat.stack or 0 for seat in snapshot.seats if seat.seat == snapshot.button]
    assert buttons == ([] if "button" in snapshot.unsure else [scene.players[scene.button].stack])


def test_two_tables_on_a_desktop(here):
    desktop = Image.new("RGB", (2400, 1100), (50, 90, 130))
    desktop.paste(next(pictures("spreadsheet"))[1].crop((0, 0, 900, 400)), (60, 680))
    for seed, place in (1, (40, 60)), (3, (1020, 200)):
        desktop.paste(on_the_flop(seed)[0], place)
    desktop.save("desktop.png")
    boards = [table["board"] for table in json_lines("read", "desktop.png", "--json")]
    assert sorted(boards) == sorted([*on_the_flop(seed)[1].board] for seed in (1, 3))


@pytest.mark.parametrize("name", ["desktop", "solitaire", "spreadsheet"])
def test_something_else_is_no_table(here, name):
    next(islice(pictures(name), 5, None))[1].save("other.png")
    with pytest.raises(RailbirdError, match="no poker table"):
        read_screenshot("other.png")


@pytest.mark.skipif(not CASES.exists(), reason="needs the cases in ../shared")
@pytest.mark.parametrize("name", ["screen_grey_felt", "screen_stretched_5_percent"])
def test_a_known_table_in_another_felt_or_shape(name):
    cases = map(json.loads, (CASES / "cases.jsonl").read_text().splitlines())
    (expected,) = [case["expected"] for case in cases if case["file"] == f"{name}.png"]
    snapshot = read_screenshot(CASES / f"{name}.png")
    assert (snapshot.pot, snapshot.button) == (Decimal(expected["pot"]), expected["button"])
    assert [(s.name, s.stack, s.bet or 0, s.cards) for s in snapshot.seats if s.name] == [
        (seat["name"], Decimal(seat["stack"]), Decimal(seat.get("bet", 0)), seat.get("cards"))
        for seat in expected["seats"].values()
    ]
