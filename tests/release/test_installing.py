"""Railbird is on no package index, where its name may be a stranger's."""

import re

import pytest

from harness.samples import ROOT

_FROM_AN_INDEX = re.compile(
    r"""
    (?: \b(?:pip[x3]?|uv|poetry|pdm|conda|mamba)\b [^\n`]{0,40}? \b(?:install|add)
      | \buvx | pipx\ run )
    (?: \s+ (?: -[\w-]+ | \\ ) )* [\s'"\\]+ railbird (?![\w/.-]) (?! (?:\[[\w,]*\])? \s*@ )
    | \brailbird\[ [\w,{}]+ \] (?! \s*@ )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_SHIPPED = ["glyphs", "pipeline", "workers", "railbird", "docs", "deploy", "examples", "benchmarks"]


@pytest.mark.parametrize(
    ("advice", "is_from_an_index"),
    [
        ("install it with `pip install 'railbird[ocr]'`", True),
        ("python -m pip install --upgrade Railbird", True),
        ("uv tool install railbird==1.0", True),
        ("uvx railbird demo", True),
        ('f"needs railbird[{extra}]"', True),
        ('pip install ".[ocr]" in Railbird\'s folder', False),
        ('pip install "railbird[ocr] @ git+file:///checkout"', False),
    ],
)
def test_such_advice_is_recognised(advice, is_from_an_index):
    assert bool(_FROM_AN_INDEX.search(advice)) == is_from_an_index


def test_no_message_or_doc_names_an_install_from_a_package_index():
    files = [*ROOT.glob("*.md"), ROOT / "Makefile"]
    files += [f for folder in _SHIPPED for f in (ROOT / folder).rglob("*") if f.is_file()]
    texts = {
        str(file.relative_to(ROOT)): file.read_text("utf-8", "replace")
        for file in files
        if file.suffix not in (".pyc", ".mkv", ".png")
    }
    assert {"README.md", "glyphs/ocr/recogniser.py"} <= {name.replace("\\", "/") for name in texts}
    found = {name: _FROM_AN_INDEX.findall(text) for name, text in texts.items()}
    assert {name: advice for name, advice in found.items() if advice} == {}
