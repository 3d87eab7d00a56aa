"""Drains the lessons of every table into the hub's library of learned glyphs."""

import time
from functools import cache
from pathlib import Path

import structlog

from glyphs.errors import RailbirdError
from glyphs.home import railbird_home
from glyphs.learning.packing import unpack
from pipeline.learning.glyph_store import GlyphStore
from pipeline.learning.training_batches import Lesson
from pipeline.streams import keys
from pipeline.streams.connection import Client, Entry
from workers.jobs.stages import Stage

log = structlog.get_logger()


def learn_lessons(client: Client) -> None:
    """Only a worker of the hub's own runs this, so the library here is the hub's."""
    library = _library(railbird_home())
    with Stage.LEARN.lease(client, 1) as lease:
        for (entry,) in lease.pages():
            try:
                if library.is_learning:
                    _learn(library, entry)
            except (RailbirdError, OSError) as error:
                log.warning("lesson skipped", cause=str(error))
            except Exception:  # a retry would fail again, and stop learning for good
                log.exception("lesson skipped")
            lease.commit({}, [("XDEL", keys.TRAINING_BATCHES, entry[0])])


@cache
def _library(home: Path) -> GlyphStore:
    return GlyphStore(home)


def _learn(library: GlyphStore, entry: Entry) -> None:
    lesson = unpack(entry[1][b"lesson"], Lesson)
    with library.editing(lesson.profile) as notebook:
        before = notebook.sheets().known()
        notebook.learn(lesson.samples, round(time.time()))
        after = notebook.sheets().known()
    for event, changed in (("glyphs learned", after - before), ("glyphs dropped", before - after)):
        if changed:
            log.info(event, profile=lesson.profile, glyphs=" ".join(sorted(changed)))
