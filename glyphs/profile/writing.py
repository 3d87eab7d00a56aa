"""Writes a profile's main file."""

import re
from typing import Any

import msgspec
import tomli_w

from glyphs.profile.spec import ProfileSpec


def to_toml(spec: ProfileSpec) -> str:
    text = tomli_w.dumps(_stated(msgspec.to_builtins(spec)))
    short_list = r'\[\n((?: +(?:[-0-9.]+|"\w+"),\n){1,4}) *\]'
    return re.sub(short_list, lambda found: f"[{' '.join(found[1].split())[:-1]}]", text)


def _stated(value: Any) -> Any:
    """Without the keys that say nothing; TOML has no null."""
    if isinstance(value, dict):
        return {key: _stated(item) for key, item in value.items() if item not in (None, ())}
    return [*map(_stated, value)] if isinstance(value, list | tuple) else value
