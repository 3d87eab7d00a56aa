import os

import pytest
from hypothesis import HealthCheck, settings

from tests.postgres import find_postgres, running_postgres

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
for variable in [name for name in os.environ if name.startswith("RAILBIRD_")]:
    del os.environ[variable]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("RAILBIRD_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("RAILBIRD_LOG_LEVEL", raising=False)


@pytest.fixture(scope="session")
def postgres():
    if not (programs := find_postgres()):
        pytest.skip("PostgreSQL is not installed")
    with running_postgres(programs) as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    """An empty database, as `open_store` takes it."""
    if request.param == "sqlite":
        return tmp_path / "100% a?b.sqlite3"
    return request.getfixturevalue("postgres").new_database()
