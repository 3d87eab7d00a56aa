"""Reads one picture of a table that no profile describes."""

from glyphs.discover.plates import line_height
from glyphs.discover.scanner import Scanner
from glyphs.discover.scene import Scene
from glyphs.discover.tables import TableArea, scanning_scale
from glyphs.image.geometry import Pixels, bounds
from glyphs.profile.spec import UNKNOWN
from glyphs.values.field import BOARD, POT, SEATS, TOTAL, Role
from glyphs.values.readings import Reading, Way
from pipeline.inference.survey import before_the_blinds, survey
from pipeline.inference.tracks import Footage, Picture
from pipeline.reading.snapshot import Snapshot, describe
from pipeline.reducer.observe.screen import BUTTON


def read_still(file: str, rgb: Pixels, area: TableArea) -> Snapshot | None:
    picture = rgb[area.box.slices]
    scene = Scene.of(Scanner(scanning_scale(picture, line_height(area.plates))).scan(picture))
    if not (found := survey(Footage([Picture(0, scene)]), bounds(picture))):
        return None
    readings = found.reader().read(scene)
    unseen = []
    if not any(reading.value == BUTTON for reading in readings.values()):
        if seat := before_the_blinds(readings, [*found.places]):
            readings[SEATS[seat].marker] = Reading(BUTTON, 0.5, Way.SHAPE)
        else:
            unseen.append(SEATS[1].marker)
    has_bets = any(reading.value for field, reading in readings.items() if field.role is Role.BET)
    if has_bets and readings[BOARD[0]].value and TOTAL in readings and POT not in readings:
        unseen.append(TOTAL)  # one picture cannot tell whether it counts these bets
    return describe(file, UNKNOWN.name, found.seats, readings, unseen)
