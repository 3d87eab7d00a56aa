"""Text as both databases take and compare it alike.

PostgreSQL holds no NUL, and neither driver takes a lone surrogate. Text columns compare by code
point, whatever the server's locale, so in both `lower` and LIKE know the case of ASCII only.
"""

import re
import string

from sqlalchemy import ColumnElement, func

_REPLACEMENT = "\N{REPLACEMENT CHARACTER}"
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_ESCAPED_NUL = re.compile(r"(\\\\)|\\u0000")  # an escaped backslash begins no escape
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


def storable(text: str) -> str:
    return _UNSTORABLE.sub(_REPLACEMENT, text)


def storable_json(text: str) -> str:
    """PostgreSQL's JSON functions refuse a whole document that holds an escaped NUL."""
    return _ESCAPED_NUL.sub(lambda match: match[1] or _REPLACEMENT, text)


def is_called(column: ColumnElement[str], typed: str) -> ColumnElement[bool]:
    """Equal, but for the case of ASCII letters."""
    return func.lower(column) == storable(typed).translate(_ASCII_LOWER)
