import gzip
import json
from pathlib import Path

import pytest

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("v*/answers.json"))


def unpack_store(release, path, name="store"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.decompress((release / f"{name}.sqlite3.gz").read_bytes()))
    return path


def json_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    """A folder of what some release wrote."""
    return request.param
