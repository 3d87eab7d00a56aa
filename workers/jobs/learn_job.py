"""Drains the training batches of every table into the hub's glyph store."""

import time
from functools import cache
from pathlib import Path

import structlog

from glyphs.errors import RailbirdError
from glyphs.home import railbird_home
from glyphs.learning.packing import unpack
from pipeline.learning.glyph_store import GlyphStore
from pipeline.learning.training_batches import TrainingBatch
from pipeline.streams import keys
from pipeline.streams.connection import Client, Entry
from workers.jobs.stages import Stage

log = structlog.get_logger()


def learn_glyphs(client: Client) -> None:
    """Only a worker of the hub's own runs this, so the glyph store here is the hub's."""
    store = _store(railbird_home())
    with Stage.LEARN.lease(client, 1) as lease:
        for (entry,) in lease.pages():
            try:
                if store.is_learning:
                    _learn(store, entry)
            except (RailbirdError, OSError) as error:
                log.warning("training batch skipped", cause=str(error))
            except Exception:  # a retry would fail again, and stop learning for good
                log.exception("training batch skipped")
            lease.commit({}, [("XDEL", keys.TRAINING_BATCHES, entry[0])])


@cache
def _store(home: Path) -> GlyphStore:
    return GlyphStore(home)


def _learn(store: GlyphStore, entry: Entry) -> None:
    batch = unpack(entry[1][b"lesson"], TrainingBatch)
    with store.editing(batch.profile) as state:
        before = state.sheets().known()
        state.learn(batch.samples, round(time.time()))
        after = state.sheets().known()
    for event, changed in (("glyphs learned", after - before), ("glyphs dropped", before - after)):
        if changed:
            log.info(event, profile=batch.profile, glyphs=" ".join(sorted(changed)))
