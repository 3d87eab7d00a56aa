"""Formats allow keys that Railbird has no use for, but a misspelt one must not pass for those."""

from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import Any

from msgspec import Struct

from pipeline.formats.values import UnreadableError, excerpt

_LONGEST_KEY, _MOST_KEYS = 30, 200


def misspelt_keys(written: dict[str, Any], read: Struct, unused: frozenset[str]) -> Iterator[str]:
    """A problem for each key, at any depth, that resembles one which is missing."""
    keys = _keys(type(read))
    if len(written) > _MOST_KEYS:
        raise UnreadableError(f"there are more than {_MOST_KEYS} keys in one place")
    for key, value in written.items():
        if key not in keys:
            meant = key not in unused and len(key) < _LONGEST_KEY and _closest(key, type(read))
            if meant and meant not in written:
                yield f"The key {excerpt(key)} is not understood; it may stand for `{meant}`."
        elif type(value) is dict:
            if isinstance(part := getattr(read, keys[key]), Struct):
                yield from misspelt_keys(value, part, unused)
        elif type(value) is list and value and type(value[0]) is dict:
            parts = getattr(read, keys[key])
            for item, part in zip(value, parts, strict=True):
                if isinstance(part, Struct):
                    yield from misspelt_keys(item, part, unused)


@cache
def _keys(kind: type[Struct]) -> dict[str, str]:
    return dict(zip(kind.__struct_encode_fields__, kind.__struct_fields__, strict=True))


@lru_cache(maxsize=256)
def _closest(key: str, kind: type[Struct]) -> str | None:
    return next(iter(get_close_matches(key.lower(), _keys(kind), 1, cutoff=0.74)), None)
