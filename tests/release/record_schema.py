"""Writes the records' JSON Schema from their types: python -m tests.release.record_schema"""

import ast
import inspect
import json
from itertools import pairwise

import msgspec

from harness.samples import ROOT
from pipeline.poker import records

PATH = ROOT / "railbird/records.schema.json"

_AMOUNT = {"type": "string", "pattern": r"^-?[0-9]+(\.[0-9]{2,4})?$"}
_CARD = {"type": "string", "pattern": "^[2-9TJQKA][cdhs]$"}
_OF_CARDS = ("cards", "board", "other_boards", "best")


def record_schema():
    schema = msgspec.json.schema(records.Record)
    del schema["discriminator"]  # OpenAPI's word, which strict validators refuse
    for name, definition in schema["$defs"].items():
        meanings = _meanings(getattr(records, name))
        for key, value in definition.get("properties", {}).items():
            value = _swap(value, {"type": "string", "format": "decimal"}, _AMOUNT)
            value = _swap(value, {"type": "string"}, _CARD) if key in _OF_CARDS else value
            definition["properties"][key] = value | meanings.get(key, {})
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Railbird record",
        "description": "Amounts are decimal strings, and null is unknown. Keys may be added.",
        **schema,
    }


def _meanings(kind):
    """The string that follows each field in the source."""
    ours = [base for base in kind.__mro__ if base.__module__ == records.__name__]
    return {
        field.target.id: {"description": after.value.value}
        for base in ours
        for field, after in pairwise(ast.parse(inspect.getsource(base)).body[0].body)
        if isinstance(field, ast.AnnAssign) and isinstance(after, ast.Expr)
    }


def _swap(node, old, new):
    if node == old:
        return new
    if isinstance(node, dict):
        return {key: _swap(value, old, new) for key, value in node.items()}
    return [_swap(value, old, new) for value in node] if isinstance(node, list) else node


if __name__ == "__main__":
    PATH.write_text(json.dumps(record_schema(), indent=1) + "\n", "utf-8")
