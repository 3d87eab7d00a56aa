import pytest

from glyphs.values.amounts import Amount
from pipeline.messages import FieldBatch, FieldEvent
from pipeline.poker.rules import HouseRules
from pipeline.reducer.config import TableConfig
from pipeline.reducer.observe.amounts import AmountDecoder
from pipeline.reducer.observe.stakes import read_stakes
from pipeline.reducer.observe.timeline import Moment, Timeline


@pytest.mark.parametrize(
    ("fields", "levels", "limit", "currency"),
    [
        ({"stakes": "Supersonic 2 - NL Hold'em - $0.02/$0.04- 2799"}, [(2, 4)], "no-limit", "USD"),
        ({"stakes": "0,10 € / 0,25 € Pot Limit"}, [(10, 25)], "pot-limit", "EUR"),
        ({"stakes": "$1/$2 Limit"}, [(100, 200), (None, 100)], "fixed-limit", "USD"),
        ({"stakes": "500/1 000 Play Money"}, [(50_000, 100_000)], "no-limit", "play"),
        ({"stakes": "Table 7", "currency": "C$"}, [], "no-limit", "CAD"),
        ({"currency": ""}, [], "no-limit", "chips"),
        ({"currency": None}, [], "no-limit", "GBP"),
    ],
)
def test_what_a_table_says_of_its_game(fields, levels, limit, currency):
    batch = FieldBatch(1, 0, tuple(FieldEvent(*pair) for pair in fields.items()))
    config = TableConfig("Site", "table", (), HouseRules(decimals=2, currency="GBP"))
    stakes = read_stakes(Timeline.of({}, [batch], Moment(9, 900)), config)
    rules = stakes.config.rules
    assert (list(stakes.levels), rules.limit, rules.currency) == (levels, limit, currency)


@pytest.mark.parametrize(
    ("value", "decoder", "bounds"),
    [
        ("1420.50", AmountDecoder(2), (142_050, 142_050)),
        ("1420.50", AmountDecoder(0), None),
        ("12500~100", AmountDecoder(0), (12_450, 12_599)),
        ("37.5~0.1 BB", AmountDecoder(2, 2), (75, 75)),
        ("37.5~0.1 BB", AmountDecoder(2, 100), (3745, 3759)),
        ("37~1 BB", AmountDecoder(2, 2), (73, 75)),
        ("37~1 BB", AmountDecoder(2, 2, blind_decimals=1), (74, 74)),
        ("37.5~0.1 BB", AmountDecoder(2), None),
    ],
)
def test_a_rounded_amount_is_a_range(value, decoder, bounds):
    count = decoder.read(Amount.of(value))
    assert (count and (count.least, count.most)) == bounds
