"""The folders of what each release wrote."""

import gzip
import json
from pathlib import Path

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("v*/answers.json"))


def unpack_store(release, path, name="store"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.decompress((release / f"{name}.sqlite3.gz").read_bytes()))
    return path


def json_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]
