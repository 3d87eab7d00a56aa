import pytest

from railbird import RailbirdError, odds

HAND = ("As", "Td", "Ah", "3s", "2c")
ROWS = ["S,A", "D,10", "H,A", "S,3", "C,2"]
CLEAN = "\n".join(["Suit,Rank", *ROWS]) + "\n"


@pytest.mark.parametrize(
    "typed",
    [
        "AsTdAh3s2c",
        "as10dAH3S2c",
        "A♠ 10♦ A♥ 3♠ 2♣",
        "A♠\ufe0fT♦\ufe0fA♡3♤2♧",
        "[As, Td, Ah]\u00a03s-2c",
        ["As", "10D", "ah3s", "2c"],
    ],
)
def test_cards_are_read_as_people_type_them(typed):
    assert odds.cards(typed) == HAND


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("As Kd Qd Jd A♠", "repeated card: As"),
        ("As Kd Qd Jd 1x", "unknown card '1x'"),
        ("AsKdQdJd11h", "unknown card '11h' in 'AsKdQdJd11h'"),
        ("AsKdQdJdT", "unknown card 'T'"),
        ("As Kd", r"five to seven cards, not 2 \(As Kd\)"),
        ("", "not none"),
    ],
)
def test_a_bad_hand_is_named(typed, message):
    with pytest.raises(RailbirdError, match=message):
        odds.rank(typed)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        ("sep=;\n" + CLEAN.replace(",", ";")).replace("\n", "\r\n\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        ("José's hand, 2024\n,\n" + CLEAN + "Dealt on Friday\n").encode("cp1252"),
        "\n".join(ROWS).encode(),
        "\n".join(["Farbe,Wert", *ROWS]).encode(),
        b'"","Suit","Rank"\n"1","S","A"\n"2","D","10"\n"3","H","A"\n"4","S","3"\n"5","C","2"\n',
        "Ace, Spades\nten, diamonds\nA, ♥\n3.0, s\n2, Club\n".encode(),
        b"card\nAs\n10d\nAh\n3s\n2c",
        b"As,10d,Ah,3s,2c",
    ],
)
def test_a_sheet_gives_the_same_hand_however_it_was_saved(tmp_path, saved):
    (tmp_path / "hand.csv").write_bytes(saved)
    assert odds.read_cards(tmp_path / "hand.csv") == HAND


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (CLEAN + "X,5", "line 7: unknown card 'X,5'"),
        ("X,Z\n" + "\n".join(ROWS), "line 1: unknown card 'X,Z'"),
        ("Spdes,A\n" + "\n".join(ROWS), "line 1: unknown card 'Spdes,A'"),
        (CLEAN + "S", "line 7: unknown card 'S,'"),
        (CLEAN + "s,a", "repeated card: As"),
        ("2,S,A", "head two of them suit and rank"),
        ("", "no cards"),
        ("PK\3\4\0\0", "not a text file"),
        pytest.param("S,A\n" * 300_000, "too large", id="large"),
        pytest.param("x" * 200_000, "field larger", id="long"),
    ],
)
def test_a_bad_sheet_is_refused_with_its_fault(tmp_path, saved, message):
    (tmp_path / "hand.csv").write_text(saved)
    with pytest.raises(RailbirdError, match=message):
        odds.read_cards(tmp_path / "hand.csv")
