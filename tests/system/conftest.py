import pytest

from harness.shell import running_shell
from workers.redis.private import private_redis


@pytest.fixture
def shell(tmp_path):
    with running_shell(tmp_path) as shell:
        yield shell


@pytest.fixture
def client(shell):
    """A private Redis with no dispatcher and no workers."""
    with private_redis(shell.settings), shell.settings.connect() as connection:
        yield connection
