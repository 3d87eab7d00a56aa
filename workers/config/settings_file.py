"""Reading the TOML file of settings."""

import os
import re
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from glyphs.errors import RailbirdError
from glyphs.home import railbird_home
from glyphs.toml import parse_toml

FORMAT = 1
"""Of a file that states none."""

_MAX_BYTES = 100_000


def settings_path() -> Path:
    named = os.environ.get("RAILBIRD_CONFIG")
    return Path(named).expanduser() if named else railbird_home() / "railbird.toml"


def read_settings_file(known: Sequence[str]) -> tuple[Path, dict[str, Any]]:
    """Only a file that was named has to exist. A dash in a key counts as an underscore."""
    path = settings_path()
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_BYTES + 1)
    except OSError as error:
        if os.environ.get("RAILBIRD_CONFIG") or os.path.exists(path):  # noqa: PTH110 (never raises)
            raise RailbirdError(f"cannot read the settings in {path}: {error.strerror}") from error
        return path, {}
    if len(data) > _MAX_BYTES:
        raise RailbirdError(f"{path} is too large for settings: over {_MAX_BYTES:,} bytes")
    try:
        utf16 = data[:2] in (b"\xff\xfe", b"\xfe\xff")  # Notepad's "Unicode"
        text = data.decode("utf-16" if utf16 else "utf-8-sig")
        written = _underscored(parse_toml(re.sub("\r\n?", "\n", text)))
    except UnicodeError as error:
        raise RailbirdError(f"{path} is not UTF-8 text") from error
    except (ValueError, RecursionError) as error:
        raise RailbirdError(f"{path} is not valid TOML: {error}") from error
    if (found := written.pop("format", FORMAT)) != FORMAT:
        raise RailbirdError(f"{path} is in format {found!r}, not {FORMAT}: upgrade Railbird")
    for name, value in written.items():
        if name not in known and not isinstance(value, dict):
            raise unknown_setting(name, known)
    return path, written


def unknown_setting(name: str, known: Sequence[str], table: str = "") -> RailbirdError:
    close = get_close_matches(name, known, 1)
    advice = f"did you mean `{close[0]}`?" if close else f"choose from {', '.join(known)}"
    if name == "home" and not table:
        advice = "set that by RAILBIRD_HOME or --home"
    place = f" under [{table}]" if table else ""
    return RailbirdError(f"{settings_path()}: there is no setting `{name[:50]}`{place}; {advice}")


def _underscored(table: dict[str, Any]) -> dict[str, Any]:
    return {
        name.replace("-", "_"): _underscored(value) if isinstance(value, dict) else value
        for name, value in table.items()
    }
