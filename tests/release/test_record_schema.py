import json

import pytest
from jsonschema import Draft202012Validator

from harness.reducer.screens import Film, batches, reduce
from pipeline.poker.records import KINDS, to_json
from tests.reducer.test_scenes import GAME
from tests.release.record_schema import PATH, record_schema
from tests.release.releases import RELEASES, json_lines

SCHEMA = json.loads(PATH.read_text("utf-8"))
VALIDATOR = Draft202012Validator(SCHEMA)


def test_the_published_schema_is_current():
    Draft202012Validator.check_schema(SCHEMA)
    current = json.loads(json.dumps(record_schema()))
    assert current == SCHEMA, "run python -m tests.release.record_schema"


def test_records_of_every_kind_are_valid():
    records = [json.loads(to_json(record)) for record, *_ in reduce(batches(Film(GAME).frames))]
    assert {record["kind"] for record in records} == set(KINDS)
    for record in records:
        VALIDATOR.validate(record)


def test_released_exports_are_valid(release):
    hands = json_lines(release / "hands.jsonl")
    assert {hand["status"] for hand in hands} == {"verified", "partial"}
    for hand in hands:
        VALIDATOR.validate(hand)


@pytest.mark.parametrize(
    "change", [{"rake": 0}, {"rake": "1E+2"}, {"board": ["10d"]}, {"status": "ok"}, {"kind": "x"}]
)
def test_a_wrong_record_is_invalid(change):
    assert not VALIDATOR.is_valid(json_lines(RELEASES[0] / "hands.jsonl")[0] | change)
