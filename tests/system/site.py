"""A running Railbird with hands in it, and a client for its API."""

import json
import re
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

import numpy as np
from msgspec.structs import replace

from glyphs.reader import table_reader
from glyphs.values.field import parse_field
from harness import casino, samples
from harness.shell import until
from pipeline.formats.registry import write
from pipeline.reading.canvas import pictures
from pipeline.streams import frames
from pipeline.tiles import TileEncoder

HOSTILE = "<img src=x onerror=alert(1)>"
IMPORTED = 60


class Site:
    def __init__(self, process):
        self.process = process
        self.address = until(lambda: re.search(r"dashboard is at (http://\S+)", process.out()))[1]

    def open(self, path, query=None, *, method="GET", body=None, headers=None):
        request = Request(
            f"{self.address.partition('?')[0]}{path}?{urlencode(query or {})}".removesuffix("?"),
            body and json.dumps(body).encode(),
            {"Content-Type": "application/json"} | (headers or {}),
            method=method,
        )
        try:
            return build_opener(ProxyHandler({})).open(request, timeout=60)
        except HTTPError as refusal:
            return refusal

    def get(self, path, **query):
        with self.open(f"api/{path}", query) as answer:
            assert answer.status == 200, answer.read()
            return json.load(answer)


def stocked(shell):
    """Six watched hands, of which the second has an unreadable river card; and imported ones."""
    site = Site(shell.up(workers=1))
    with shell.settings.connect() as client:
        frames.publish(client, [("smudged", frame) for frame in smudged("board5", "3c")])
    renamed = (
        replace(
            h, seats=tuple(replace(s, name=s.name.replace("player0", HOSTILE)) for s in h.seats)
        )
        for h in casino.hands(IMPORTED, plain=True)
    )
    history = shell.folder / "history.jsonl"
    history.write_text("".join(write(hand, "jsonl") for hand in renamed), "utf-8")
    shell.run("import", history)
    until(lambda: site.get("summary")["hands"] == {"verified": IMPORTED + 5, "partial": 1})
    return SimpleNamespace(site=site, shell=shell)


def smudged(field, value):
    field = parse_field(field)
    rng, reader, encoder = np.random.default_rng(1), table_reader(samples.POKERTH), None
    for frame, canvas in pictures(samples.frames(samples.SHORT_STACKS)):
        if canvas is None:
            yield frame
            continue
        picture, box = canvas.picture.copy(), canvas.boxes(samples.POKERTH)[field]
        if reader.read(picture, field, box).value == value:
            picture[box.slices] = rng.integers(0, 256, picture[box.slices].shape)
        encoder = TileEncoder(canvas.key.width, canvas.key.height) if frame.key else encoder
        yield replace(frame, tiles=encoder.encode_rgb(picture))
