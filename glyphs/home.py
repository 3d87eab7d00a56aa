"""Where the user's own data lives."""

import os
from pathlib import Path

from platformdirs import user_data_path


def railbird_home() -> Path:
    home = os.environ.get("RAILBIRD_HOME") or user_data_path("railbird", appauthor=False)
    return Path(home).expanduser().resolve()
