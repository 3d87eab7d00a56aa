"""Whether learning changes how real screenshots read.

Each client's images are learned from in turn, with every accepted reading taken as confirmed. Each
is read before it is learned from, and again at the end, and both are set against a plain reading.
"""

from collections import Counter

import numpy as np
from msgspec.structs import replace
from PIL import Image

from glyphs.learning.samples import SampleVerdict
from glyphs.learning.state import LearningState
from glyphs.locate.tables import find_tables
from glyphs.profile.spec import load_profile
from glyphs.reader import table_reader
from glyphs.values.readings import Way
from harness.labelled import CLIENTS, SCREENS
from pipeline.learning.sample_collector import sample_of
from pipeline.reading.table_view import TableView


def views(client):
    profile = load_profile(client)
    reader = table_reader(profile)
    for path in sorted((SCREENS / client).rglob("*.png")):
        for placement, picture in find_tables(
            np.asarray(Image.open(path).convert("RGB")), [profile]
        ):
            yield path.stem, TableView(reader, picture, profile.boxes(placement.anchors))


def changes(name, view, plain, counts):
    for field, before in plain.items():
        after = view.read(field)
        counts[after.way] += bool(after.value)
        if after.value != before:
            print(f"    {name} {field}: {before!r} became {after.value!r} ({after.way})")


def measure(client):
    images = [
        (name, view, {f: view.read(f).value for f in view.boxes}) for name, view in views(client)
    ]
    state = LearningState()
    for title in ("while learning", "afterwards"):
        counts = Counter()
        for name, unlearned, plain in images:
            view = unlearned._replace(reader=unlearned.reader.with_glyphs(state.sheets()))
            changes(name, view, plain, counts)
            fields = (f for f in view.boxes if view.depends_on_learning(f) and view.read(f).value)
            samples = filter(None, (sample_of(field, view) for field in fields))
            state.learn([replace(sample, verdict=SampleVerdict.CONFIRMED) for sample in samples], 0)
        learned, slow = counts[Way.LEARNED], counts[Way.RECOGNISER]
        print(f"{client}, {len(images)} images, {title}: {learned} of {learned + slow} by glyphs")
    return state


def main():
    if not SCREENS.is_dir():
        print(f"Skipped: {SCREENS} is absent.")
        return
    for client in CLIENTS:
        measure(client)


if __name__ == "__main__":
    main()
