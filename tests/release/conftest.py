import pytest

from tests.release.examples import make_files
from tests.release.releases import RELEASES


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    """A folder of what some release wrote."""
    return request.param


@pytest.fixture
def example_files(here, monkeypatch):
    monkeypatch.setenv("HOME", str(here))
    make_files(here / "home")
