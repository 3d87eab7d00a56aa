"""Correcting a hand on the dashboard, wrongly too, and taking it back."""

import pytest
from playwright.sync_api import expect

from glyphs.learning.samples import Sample, SampleVerdict
from harness.pokerth.truth import grade
from pipeline.learning.glyph_store import GlyphStore
from pipeline.store.hands import HandStore
from railbird.dashboard.app import serving_dashboard
from railbird.dashboard.backend import Backend
from tests.learning.taught import SANS, lettered, read, sample
from tests.system.browser import chromium, watched_page
from tests.teaching.doubtful import TRUTH, CorrectingSite, clean, covered, first_showing, misread
from workers.config.settings import Settings


@pytest.fixture
def site(tmp_path):
    home = tmp_path / "home"
    with (
        HandStore(tmp_path / "hands.sqlite3") as hands,
        serving_dashboard(Backend(Settings(home), hands), 0) as address,
    ):
        yield CorrectingSite(address, hands, home)


@pytest.fixture
def river():
    """The frame in which the 3c is dealt."""
    return first_showing("board5", "3c")


def cards_in_use(site):
    return [face.text for face in site.learned().sheets().cards.faces]


def test_a_card_that_the_picture_bears_out_is_learned_and_undone(site, river):
    before = site.store(*misread("board5", "3c", None))
    answer = site.correct("board5", river, "3c")
    assert grade([TRUTH], [answer.hand]) == {"1-2": "exact"}
    assert answer.hand["corrections"] == ["A person corrected board card 5 from unreadable to 3c."]
    assert (answer.learned, cards_in_use(site)) == (True, ["3c"])
    assert site.get("corrected") == [answer.hand]
    assert site.undo().status == "partial"
    assert (site.hand(), site.learned().cards.faces, site.get("corrected")) == (before, [], [])
    assert "no such correction" in site.undo().error


def test_a_mistyped_card_is_questioned_and_can_be_typed_again(site, river):
    before = site.store(*misread("board5", "3c", None))
    assert "looks more like 3c than 3h" in site.correct("board5", river, "3h").error
    assert site.hand() == before
    assert site.correct("board5", river, "3h", confirmed=True).hand["status"] == "verified"
    assert cards_in_use(site) == []
    assert site.open(f"api/hands/1-2/frames/{river}").status == 200
    assert len(site.correct("board5", river, "3c").hand["corrections"]) == 1
    assert grade([TRUTH], [site.hand()]) == {"1-2": "exact"}
    assert [face.text for face in site.learned().cards.faces] == ["3c"]


def test_what_covered_a_card_is_not_taken_for_that_card_in_later_hands(site, river):
    site.store(*covered("board5"))
    answer = site.correct("board5", river, "3c")
    assert (answer.hand["status"], answer.learned, cards_in_use(site)) == ("verified", False, [])


def test_a_card_does_not_apply_from_before_it_was_dealt(site, river):
    site.store(*covered("board5"))
    flop = first_showing("board3", "4c")
    assert "cannot have been dealt" in site.correct("board5", flop, "3c").error
    assert grade([TRUTH], [site.correct("board5", river, "3c").hand]) == {"1-2": "exact"}
    frames = site.get("hands/1-2/readings")["frames"]
    stated = [frame["seq"] for frame in frames if frame["values"].get("board5") == "3c"]
    last_check = first_showing("4.label", "check", after=first_showing("board4", "3s"))
    assert last_check < stated[0] <= river


def test_a_card_corrected_at_the_showdown_applies_from_when_the_play_needs_it(site, river):
    site.store(*misread("board4", "3s", None))
    answer = site.correct("board4", first_showing("4.label", "winner", after=river), "3s")
    assert grade([TRUTH], [answer.hand]) == {"1-2": "exact"}


def test_an_empty_box_does_not_wipe_a_good_reading(site, river):
    before = site.store(*misread("board5", "3c", None))
    for field, shown, text in ("board1", "Qd", ""), ("4.name", "McFly", " "), ("pot", "270", ""):
        assert f"reads as {shown}, not blank" in site.correct(field, river, text).error
    assert site.hand() == before


def test_one_of_two_corrections_is_undone_with_its_glyphs(site, river):
    site.store(*misread("board5", "3c", None))
    assert site.correct("4.name", river, "McFky").learned
    assert "k" in site.learned().sheets().known()
    assert site.correct("board5", river, "3c").hand["seats"][2]["name"] == "McFky"
    site.undo(field="4.name")
    assert grade([TRUTH], [site.hand()]) == {"1-2": "exact"}
    assert (site.learned().words.drafts, cards_in_use(site)) == ([], ["3c"])


def test_an_amount_is_replaced_and_learned_only_if_the_rules_confirm_it(site, river):
    site.store(*misread("4.stack", "1998", "1993"))
    assert "reads as 1993" in site.correct("4.stack", river, "$1,989").error
    assert site.learned().amounts.drafts == []
    answer = site.correct("4.stack", river, "$1,998")
    assert (grade([TRUTH], [answer.hand]), answer.learned) == ({"1-2": "exact"}, True)


def test_undoing_keeps_what_was_learned_before_and_since(tmp_path):
    glyphs = GlyphStore(tmp_path)
    with glyphs.editing("club") as learned:
        learned.words = lettered(SANS).words
    slip, later = (sample(SANS, name, verdict=SampleVerdict.TAUGHT) for name in ("Ben Жa", "Ben Ю"))
    slip = Sample(slip.field, slip.picture, "Ben Шa", verdict=SampleVerdict.TAUGHT)
    for one in slip, later:
        glyphs.learn("club", one)
    assert "Ш" in glyphs.read("club").sheets().known()
    glyphs.unlearn("club", slip)
    learned = glyphs.read("club")
    assert [read(learned, SANS, name) for name in ("Ben Жa", "Ben Ю", "Ben")] == [
        *(None, "Ben Ю", "Ben")
    ]


def test_a_slip_is_questioned_and_undone_on_the_page(site):
    hand = site.store(*misread("board5", "3c", None))
    with chromium() as browser, watched_page(browser) as page:

        def press(name):
            page.get_by_role("button", name=name, exact=True).click()

        page.goto(f"{site.address}doubts?id={hand['id']}")
        page.locator(".field[data-field=board1]").click()
        page.keyboard.press("Enter")
        expect(page.locator("#text:invalid")).to_be_visible()
        page.locator(".field.unread[data-field=board5]").click()
        page.locator("#text").fill("3h")
        press("Correct and check again")
        expect(page.get_by_role("alert")).to_contain_text("looks more like 3c than 3h")
        assert site.hand() == hand
        press("Correct it all the same")
        expect(page.get_by_role("link", name="Check or undo")).to_be_visible()
        page.goto(f"{site.address}doubts")
        page.get_by_role("link", name="Corrected hands").click()
        page.get_by_text("from unreadable to 3h").click()
        expect(page.locator(".shot img")).to_have_js_property("complete", True)
        press("Undo")
        expect(page.get_by_role("status")).to_contain_text("The correction is undone")
    assert site.hand() == hand


def test_a_clean_reading_takes_the_place_of_a_mistyped_correction(site, river):
    site.store(*misread("board5", "3c", None))
    site.correct("board5", river, "3h", confirmed=True)
    assert site.store(*misread("board5", "3c", None))["board"][-1] == "3h"
    hand = site.store(*clean())
    assert (grade([TRUTH], [hand]), hand["corrections"]) == ({"1-2": "exact"}, [])
    assert "without corrections" in site.correct("board5", river, "3h", confirmed=True).error
    assert [face.text for face in site.learned().cards.faces] == ["3h"]
    site.undo()
    assert (site.hand(), site.learned().cards.faces) == (hand, [])


def test_a_hand_whose_frames_have_gone_can_still_be_marked_partial(site, river):
    site.store(*misread("board5", "3c", None))
    site.correct("board5", river, "3h", confirmed=True)
    (corrected,) = site.hands.corrected(limit=1)
    site.hands.supersede(corrected, corrected, None)
    assert not site.get("hands/1-2")["has_frames"]
    assert site.undo().status == site.hand()["status"] == "partial"
    assert grade([TRUTH], [site.store(*clean())]) == {"1-2": "exact"}
