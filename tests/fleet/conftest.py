import pytest

from harness.fleet.servers import RedisServer
from tests.system.conftest import shell  # noqa: F401 (a fixture)


@pytest.fixture
def server(tmp_path):
    with RedisServer(tmp_path) as server:
        yield server
