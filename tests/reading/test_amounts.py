import pytest

from glyphs.values.amounts import Amount, currency_sign, parse_amount


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("$1,420", "1420"),
        ("$1.420", "1420"),
        ("$1.42", "1.42"),
        ("1.420,50 €", "1420.50"),
        ("1,420.50", "1420.50"),
        ("1 420", "1420"),
        ("1\u202f420,5\xa0€", "1420.5"),
        ("CHF 1’420.05", "1420.05"),
        ("₹1,42,000", "142000"),
        ("C$0.05", "0.05"),
        ("0", "0"),
        ("12.5K", "12500~100"),
        ("$12K", "12000~1000"),
        ("1,234M", "1234000~1000"),
        ("37.5 BB", "37.5~0.1 BB"),
        ("100BB", "100~1 BB"),
    ],
)
def test_amounts_in_any_convention(text, value):
    assert str(parse_amount(text)) == value
    assert Amount.of(value) == parse_amount(text)


@pytest.mark.parametrize(
    "text",
    ["", "$", "1,42,0,0", "0.125", "012", "1 42", "$5 €", "1.", ".5", "5S", "1,4200", "9" * 99],
)
def test_anything_else_is_no_amount(text):
    assert parse_amount(text) is None


def test_a_point_before_three_digits_is_decimal_only_in_typed_text():
    assert parse_amount("1.500").value == 1500
    assert parse_amount("1.500", typed=True).value == 1.5
    assert parse_amount("1,500", typed=True).value == 1500


def test_the_currency_sign():
    texts = ["$5", "5,50 €", "500", "Fold"]
    assert [currency_sign(text) for text in texts] == ["$", "€", "", None]
