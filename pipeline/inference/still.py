"""Reads one picture of a table that no profile describes."""

from glyphs.discover.plates import line_height
from glyphs.discover.scanner import Scanner
from glyphs.discover.scene import Scene
from glyphs.discover.tables import TableArea, scanning_scale
from glyphs.image.geometry import Pixels, bounds
from glyphs.profile.spec import UNKNOWN
from glyphs.values.field import SEATS
from pipeline.inference.survey import survey
from pipeline.inference.tracks import Footage, Picture
from pipeline.reading.snapshot import Snapshot, describe


def read_still(file: str, rgb: Pixels, area: TableArea) -> Snapshot | None:
    picture = rgb[area.box.slices]
    scene = Scene.of(Scanner(scanning_scale(picture, line_height(area.plates))).scan(picture))
    if not (found := survey(Footage([Picture(0, scene)]), bounds(picture))):
        return None
    readings = found.reader().read(scene)
    unseen = [] if any(r.value == "button" for r in readings.values()) else [SEATS[1].marker]
    return describe(file, UNKNOWN.name, found.seats, readings, unseen)
