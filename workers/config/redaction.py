"""Keeps passwords out of logs and error messages."""

import re

_SECRET = re.compile(r"""(://[^\s:/@"']*:)[^\s"']*(?=@)|((?:password|token)=)[^\s&"'\\]+""")


def redacted(text: str) -> str:
    """Without any password that a URL or a connection string in it has."""
    return _SECRET.sub(lambda found: f"{found[1] or found[2]}***", text)
