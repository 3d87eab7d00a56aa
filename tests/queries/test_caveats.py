"""Corrections, disagreements and unsure names show wherever their hand does."""

import csv

from msgspec.structs import replace

from railbird.cli.output.display import print_hand
from tests.queries.hands import at, renamed

CORRECTION, DISAGREEMENT = "A person corrected Bea's bet.", "The screen gave Bea 78."
PLAIN, SECOND = at("2026-01-01T00:00", "2026-01-02T00:00")
HAND = replace(
    renamed(SECOND, {"B": "Bea", "C": "lnès"}),
    corrections=(CORRECTION,),
    disagreements=(DISAGREEMENT,),
    unsure_names=(3,),
)
IN_FULL = (CORRECTION, DISAGREEMENT, "lnès, in seat 3, may be misspelt.")
MARKS = ["corrected", "records differ", "unsure name"]


def test_commands_show_them(stocked, railbird, capsys):
    stocked([PLAIN, HAND])
    for command in "hand", "explain", "review":
        said = railbird(command, "2")
        assert [text for text in IN_FULL if text not in said] == [], command
    assert "misspelt" not in railbird("hand", "1")
    listed = railbird("hands")
    assert (listed.count("*"), ", ".join(MARKS) in listed) == (2, True)
    print_hand(HAND)
    assert "[corrected] [records differ] [unsure name]" in capsys.readouterr().out
    sheet = csv.DictReader(railbird("export", "--format", "csv").splitlines())
    cells = [(row["corrections"], row["disagreements"], row["unsure_names"]) for row in sheet]
    assert cells == [("", "", ""), (CORRECTION, DISAGREEMENT, "lnès")]


def test_an_anonymised_export_keeps_that_there_are_some_but_not_their_names(stocked, railbird):
    stocked([HAND])
    for form in "jsonl", "csv", "transcript":
        text = railbird("export", "--anonymise", "--format", form)
        assert ("Bea" in text, "lnès" in text, text.count("was removed")) == (False, False, 2)
