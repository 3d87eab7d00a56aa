"""Formats allow keys that Railbird has no use for, but a misspelt one must not pass for those."""

from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache, lru_cache
from itertools import chain
from typing import Any, get_args

from msgspec import Struct
from msgspec.structs import fields

from pipeline.formats.values import UnreadableError, excerpt
from pipeline.poker.parsed_hand import ParsedHand
from pipeline.poker.problems import Problem

_LONGEST_KEY, _MOST_KEYS = 30, 200


def doubt_misspelt_keys(
    parsed: ParsedHand, written: list[dict[str, Any]], kind: type[Struct], unused: frozenset[str]
) -> None:
    """Adds a problem for each key, at any depth, that resembles one which is missing.

    The objects have been converted to `kind` already, so they have its shape.
    """
    known, parts = _shape(kind)
    if len(strange := set().union(*written) - known - unused) > _MOST_KEYS:
        raise UnreadableError(f"there are more than {_MOST_KEYS} unknown keys")
    for key in sorted(strange):
        meant = len(key) < _LONGEST_KEY and _closest(key, known)
        if meant and any(key in one and meant not in one for one in written):
            sentence = f"The key {excerpt(key)} is not understood; it may stand for `{meant}`."
            parsed.doubt(Problem.NOT_UNDERSTOOD, sentence)
    for key, part in parts.items():
        values = [value for one in written if (value := one.get(key))]
        if values and type(values[0]) is list:
            values = list(chain.from_iterable(values))
        if values:
            doubt_misspelt_keys(parsed, values, part, unused)


@cache
def _shape(kind: type[Struct]) -> tuple[frozenset[str], dict[str, type[Struct]]]:
    """Its keys, and the kind of each that holds objects."""
    parts = {f.encode_name: part for f in fields(kind) for part in _structs_in(f.type)}
    return frozenset(kind.__struct_encode_fields__), parts


def _structs_in(annotation: Any) -> Iterator[type[Struct]]:
    if isinstance(annotation, type) and issubclass(annotation, Struct):
        yield annotation
    for argument in get_args(annotation):
        yield from _structs_in(argument)


@lru_cache(maxsize=256)
def _closest(key: str, known: frozenset[str]) -> str | None:
    return next(iter(get_close_matches(key.lower(), known, 1, cutoff=0.74)), None)
