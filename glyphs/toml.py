"""TOML from anyone. The standard parser's memory grows with the square of a key's parts."""

import re
import tomllib
from collections.abc import Callable
from typing import Any

MOST_KEY_PARTS = 16
LONGEST_NUMBER = 500

# A string that never ends is matched too, or each quote in it would start another search.
_STRING_OR_COMMENT = re.compile(
    r'''"""(?:[^"\\]++|\\.|"(?!""))*+"{0,5}|"(?:[^"\\\n]++|\\.)*+"?'''
    r"""|'''(?:[^']++|'(?!''))*+'{0,5}|'[^'\n]*+'?|#[^\n]*+""",
    re.DOTALL,
)
_LONG_KEY = re.compile(rf"\.(?:[\w \t-]++\.){{{MOST_KEY_PARTS - 1}}}")
_LONG_WORD = re.compile(rf"\b\w{{{LONGEST_NUMBER + 1}}}")


def parse_toml(text: str, parse_float: Callable[[str], Any] = float) -> dict[str, Any]:
    """Raises ValueError, whatever is wrong."""
    if _might_cost_much(text):
        bare = _STRING_OR_COMMENT.sub("s", text)
        if _LONG_KEY.search(bare):
            raise ValueError(f"a key has more than {MOST_KEY_PARTS} parts")
        if _LONG_WORD.search(bare):
            raise ValueError(f"a key or number is longer than {LONGEST_NUMBER} characters")
    try:
        return tomllib.loads(text, parse_float=parse_float)
    except RecursionError:
        raise ValueError("its lists or tables nest too deeply") from None
    except ArithmeticError:
        raise ValueError("a number is out of range") from None


def _might_cost_much(text: str) -> bool:
    """A quick look, which spares nearly every hand of a history the search."""
    return any(
        line.count(".") >= MOST_KEY_PARTS
        or (len(line) > LONGEST_NUMBER and max(map(len, line.split(" "))) > LONGEST_NUMBER)
        for line in text.split("\n")
    )
