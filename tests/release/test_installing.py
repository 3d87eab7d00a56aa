"""Railbird is on no package index, where its name may be a stranger's."""

import re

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
_SHIPPED = ["glyphs", "pipeline", "workers", "railbird", "docs", "deploy", "benchmarks"]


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
