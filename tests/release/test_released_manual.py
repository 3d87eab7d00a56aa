"""What follows a released manual keeps working.

A release's `manual` folder has the examples of each of its pages, and is never rewritten.
"""

import pytest

from tests.release.examples import blocks, check_commands_in_text, run_examples
from tests.release.releases import RELEASES

PAGES = [page for release in RELEASES for page in sorted(release.glob("manual/*.md"))]


def name(page):
    return f"{page.parents[1].name}-{page.stem}"


@pytest.mark.slow
@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=name)
def test_the_examples_work(page, example_files):
    run_examples(page)


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_commands_in_the_text_exist_with_their_options(page):
    check_commands_in_text(page)
