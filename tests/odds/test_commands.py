import subprocess
import sys

import pytest
from pytest import approx

from railbird import RailbirdError
from tests.commands import records, run, words
from tests.odds import oracle


def test_rank_names_the_category_and_the_best_five():
    (record,) = records("rank AsAh3d3s2c")
    assert record["category"] == "two pair"
    assert record["rank"] == oracle.rank("As", "Ah", "3d", "3s", "2c")
    assert words("rank 2c 10h J♥ qh KH Ah").startswith("Royal flush A♥ K♥ Q♥ J♥ T♥ Not playing: 2♣")


def test_rank_reads_a_sheet(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hand.csv").write_text("Suit,Rank\nS,A\nD,3\nH,A\nS,3\nC,2\n")
    assert records("rank hand.csv") == records("rank --file hand.csv") == records("rank As3dAh3s2c")


def test_rank_deals_the_same_hand_from_the_same_seed():
    (record,) = records("rank --deal --size 7 --seed 3")
    assert (len(record["cards"]), record["rank"]) == (7, oracle.rank(*record["cards"]))
    assert [record] == records("rank --deal --size 7 --seed 3") != records("rank --deal --size 7")


def test_equity_says_whether_it_is_exact():
    expected = oracle.shares([["As", "Ah"], ["Kd", "Kc"]], ["2d", "7d", "9d"], dead=["Ks"])
    assert records("equity AsAh KdKc --board 2d7d9d --dead Ks")[0]["equity"] == approx(expected)
    assert "A♠ A♥ 81.26%" in words("equity AsAh KdKc")
    assert "Exact, over 1,712,304 deals" in words("equity AsAh KdKc")
    assert "Sampled from 2,000 deals" in words("equity AA random random --samples 2000")


def test_strength_prints_whole_counts():
    assert run("strength AdQc --board Jh4c3h --json").startswith(
        '{"ahead":628,"tied":9,"behind":444'
    )
    assert "Ahead 628 449,005 3,211 169,504" in words("strength Ad Qc --board Jh4c3h")
    assert "Hand strength 6.86%" in words("strength AdQc --board Jh4c3h --opponents 5")


def test_income_lists_the_best_hands_first():
    line = "income 72o KK+ --players 2 --deals 20000"
    assert [(row["hand"], row["group"]) for row in records(line)] == [
        ("AA", 1),
        ("KK", 1),
        ("72o", None),
    ]
    assert f"AA 1 {records(line)[0]['rates']['2']:.0f} KK" in words(line)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("rank", "give one of"),
        ("rank AsAh3d3s2c --deal", "give one of"),
        ("rank missing.csv", "cannot read missing.csv"),
        ("strength AdQc --board Jh4c3h --opponents 3 --against AA --against KK", "2 ranges"),
    ],
)
def test_contradictions_are_refused(line, message):
    with pytest.raises(RailbirdError, match=message):
        run(line)


def test_the_commands_load_numpy_only_when_run():
    check = "import sys, railbird.cli.main; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "False"
