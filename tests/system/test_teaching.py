"""A client is taught from nothing in a real browser, and its hands are held against its log."""

import io
import re
from base64 import b64decode

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from glyphs.profile.registry import save_profile
from glyphs.profile.spec import load_profile
from glyphs.values.field import BOARD
from harness import samples
from harness.pokerth.truth import grade
from harness.samples import POKERTH, SIX_HANDED
from harness.shell import until
from tests.system.browser import chromium, watched_page

VIDEO = samples.ROOT / "tests/fixtures/danuxi1.mkv"
TRUTH = samples.truth("danuxi1")
NAMES = {seat["seat"]: seat["name"] for seat in TRUTH[0]["seats"]}
PUCKS = {
    "Dealer button": (200, 200, 200),
    "Small blind": (70, 120, 170),
    "Big blind": (180, 140, 30),
}

expect.set_options(timeout=60_000)


@pytest.fixture
def page():
    with chromium() as browser, watched_page(browser, timeout_ms=600_000) as page:
        yield page


def open_page(shell, page, *arguments):
    process = shell.start("teach", *arguments)
    page.goto(until(lambda: re.search(r"http://\S+", process.out()), seconds=300)[0])
    page.get_by_text(re.compile(r"[0-9]+ seats marked")).wait_for()
    return process


def press(page, name, within=None):
    (within or page).get_by_role("button", name=name, exact=True).click()
    page.locator("#busy").wait_for(state="hidden")


def drag(page, box, by):
    place = box.bounding_box()
    x, y = place["x"] + place["width"] / 2, place["y"] + place["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + by[0], y + by[1], steps=2)
    page.mouse.up()


def tile_of_colour(page, colour):
    """As an eye would find it."""

    def unlikeness(tile):
        data = b64decode(tile.locator("img").get_attribute("src").partition(",")[2])
        image = Image.open(io.BytesIO(data))
        middle = np.asarray(image.resize((4, 4), Image.Resampling.BOX))[1:3, 1:3]
        return np.abs(middle.mean(axis=(0, 1)) - colour).sum()

    return min(page.locator(".tile.doubtful").all(), key=unlikeness)


def check_the_seats(page):
    box = page.locator("#boxes").get_by_role("button", name="Seat 2: Name")
    reading = box.locator("output")
    expect(reading).to_have_text(NAMES[2])
    drag(page, box, (0, -150))
    expect(reading).not_to_have_text(NAMES[2])
    page.keyboard.press("Control+z")
    expect(reading).to_have_text(NAMES[2])
    width = box.bounding_box()["width"]
    page.keyboard.press("Alt+ArrowRight")
    assert box.bounding_box()["width"] == pytest.approx(width + 0.85, abs=0.1)

    press(page, "Seat 2: Bet")
    page.keyboard.press("Delete")
    expect(page.get_by_label("Still to do")).to_contain_text("Mark the bet at seat 2.")
    page.reload()
    expect(page.get_by_label("Still to do")).to_contain_text("Mark the bet at seat 2.")
    press(page, "Seat 1: Bet")
    page.get_by_label("Mirror what lies on the felt").uncheck()
    press(page, "Copy to all seats")
    expect(page.get_by_label("Still to do")).not_to_contain_text("Mark the bet")


def name_the_pictures(page):
    chosen = page.get_by_label("The chosen picture")
    press(page, "Point out the back of a card.")
    tile_of_colour(page, (85, 140, 140)).click()
    press(page, "Back of a card", chosen)
    press(page, "Next: Dealer button")
    for name, colour in PUCKS.items():
        tile_of_colour(page, colour).click()
        press(page, name, chosen)
    press(page, "Names")
    for seat, name in NAMES.items():
        tiles = page.locator(f'.tile[title="Seat {seat}: name"]').filter(has_not_text="nothing")
        if tiles.first.inner_text() != name:
            tiles.first.click()
            page.get_by_label("What it says").fill(name)
            press(page, "It says this")


def test_a_client_is_taught_from_nothing_and_its_hands_match_its_log(shell, page):
    teaching = open_page(shell, page, VIDEO)
    expect(page.get_by_text("6 seats marked")).to_be_visible()
    press(page, "Next: Seats")
    check_the_seats(page)
    name_the_pictures(page)
    press(page, "Rules")
    page.get_by_label("You sit").select_option("Always at seat 1")
    press(page, "Next: Try and save")
    press(page, "Try it on the recording")
    expect(page.get_by_label("Result")).to_contain_text("4 of 4 hands verified")
    page.get_by_label("The client’s name").fill("<b>Danuxi</b>")
    press(page, "Save the profile")
    expect(page.get_by_text("Saved as b-danuxi-b")).to_be_visible()
    expect(page.get_by_label("Still to do")).to_have_text("Nothing is missing")
    teaching.terminate()
    assert (teaching.wait(20), "Traceback" in teaching.err()) == (0, False)

    hands = shell.json("replay", VIDEO, "--json")
    assert grade(TRUTH, hands) == {f"1-{number}": "exact" for number in (1, 2, 3, 4)}
    assert {(hand["site"], hand["hero"]) for hand in hands[:4]} == {("<b>Danuxi</b>", 1)}


def test_a_spoilt_profile_is_opened_tried_and_fixed(shell, page):
    text = POKERTH.files["profile.toml"].replace(b"[-243, -39, 21, 50]", b"[-233, -39, 21, 50]")
    save_profile("club", {**POKERTH.files, "profile.toml": text})
    open_page(shell, page, samples.video(SIX_HANDED), "--profile", "club", "--minutes", 1)
    press(page, "Try and save")
    press(page, "Try it on the recording")
    findings = page.get_by_label("Result").locator(".finding")
    press(page, "Show", findings.first)
    expect(page.locator("#position")).to_have_text(re.compile(r"Frame ([0-9]+) of \1"))
    press(page, "Show", findings.filter(has_text="Board card 2,"))
    page.keyboard.press("z")
    page.keyboard.press("Shift+ArrowLeft")
    press(page, "Try and save")
    press(page, "Try it again")
    expect(page.get_by_label("Result")).to_contain_text(
        re.compile(r"([1-9]) of \1 hands? verified")
    )
    press(page, "Save the profile")
    expect(page.get_by_text("Saved as club")).to_be_visible()
    boxes = [load_profile("club").fields[field].box.x for field in BOARD[:3]]
    assert np.diff(boxes).tolist() == [55, 55]
