"""The examples in the README and the manual work as they are written."""

import re

import msgspec
import pytest

import railbird
from glyphs.profile.spec import ProfileSpec
from harness import samples
from pipeline.analytics.flags import Flag
from pipeline.poker.rules import HouseRules
from pipeline.reducer.observe.display import Display
from pipeline.store.views import NAMES as VIEWS
from tests.release.examples import blocks, check_commands_in_text, run_examples
from tests.release.record_schema import record_schema

PAGES = [samples.ROOT / "README.md", *sorted((samples.ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_the_examples_work(page, example_files):
    run_examples(page)


@each_page
def test_commands_in_the_text_exist_with_their_options(page):
    check_commands_in_text(page)


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], path


def test_the_readme_lists_every_page():
    listed = re.findall(r"\(docs/([\w-]+\.md)", PAGES[0].read_text("utf-8"))
    assert set(listed) == {page.name for page in PAGES[1:]}


def manual(name):
    return (samples.ROOT / "docs" / name).read_text("utf-8")


def keys_of(schema):
    return {key for kind in schema["$defs"].values() for key in kind.get("properties", ())}


def test_the_manual_names_every_key_and_statistic():
    names = {
        "profiles.md": keys_of(msgspec.json.schema(tuple[ProfileSpec, HouseRules, Display])),
        "subscribing.md": keys_of(record_schema()),
        "queries.md": {re.sub("(?<!probe)_(flop|turn|river)$", "", flag) for flag in Flag},
    }
    for page, wanted in names.items():
        assert wanted - set(re.findall(r"\w+", manual(page))) == set(), page


def test_the_columns_that_the_manual_gives_are_in_the_views():
    table = manual("queries.md").partition("| View |")[2].partition("\n\n")[0]
    rows = [re.findall(r"`(\w+)`", row) for row in table.splitlines()[2:]]
    assert {view for view, *_ in rows} == set(VIEWS)
    with railbird.open_store() as store:
        for view, *columns in rows:
            (found,) = store.sql(f"SELECT * FROM {view}")
            assert set(columns) <= set(found)
