"""Where the user's own data lives."""

import os
from pathlib import Path

from platformdirs import user_data_path

chosen: Path | None = None
"""Set by a program's entry point, for `--home`."""


def railbird_home(named: str | None = None) -> Path:
    home = named or chosen or os.environ.get("RAILBIRD_HOME")
    return Path(home or user_data_path("railbird", appauthor=False)).expanduser().resolve()
