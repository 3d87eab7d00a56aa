"""Writes what today's Railbird stores, for every later one to open.

    python -m tests.release.make_samples [FOLDER]

A release that changes a format adds a folder beside `v1`. A released folder is never rewritten.
"""

import gzip
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from hashlib import sha256
from pathlib import Path

import msgspec

from glyphs.image.geometry import bounds
from glyphs.learning.packing import pack
from glyphs.profile import archive
from glyphs.profile.spec import load_profile
from glyphs.values.field import parse_field
from harness import samples
from pipeline.capture.agent import Agent
from pipeline.capture.recorder import Recorder
from pipeline.capture.sources.files import open_recording
from pipeline.corrections import evidence
from pipeline.reading.canvas import pictures
from pipeline.store.hands import HandStore
from pipeline.store.views import NAMES as VIEWS
from pipeline.streams.frames import EncodedFrame
from pipeline.streams.spool import Spool
from railbird import Hand, Store
from railbird.teach.editor import Editor
from railbird.teach.recordings import Recordings, pick_stills
from tests.histories.cases import CASES
from tests.learning import taught, test_cards

PRACTICE = "practice-modern"
FILMED = "a return that the text omits"  # a short hand
SPOOLED = "agent:0-1"


def watched(recording, share=1.0):
    """The frames of the first part of a recording, and what the reducer makes of them."""
    agent, shots = Agent("test", [load_profile(PRACTICE)]), open_recording(recording)
    sent = [
        frame for shot in shots if shots.progress <= share for _, frame in agent.watch(shot)
    ] + [frame for _, frame in agent.close()]
    return sent, [output for output in samples.outputs(sent) if isinstance(output.record, Hand)]


def digests(frames):
    """Of each picture that the frames give."""
    canvases = (canvas for _, canvas in pictures(frames) if canvas)
    return [sha256(canvas.picture.tobytes()).hexdigest()[:8] for canvas in canvases]


def make_recording(folder, scratch):
    (history := scratch / "history.txt").write_text(CASES[FILMED][0], "utf-8")
    options = ["--seed", "1", "--fps", "5", "--video", scratch / "table.mkv"]
    subprocess.run([sys.executable, "-m", "railbird", "table", history, *options], check=True)
    with Recorder(folder / "recording.mkv") as recorder:
        for shot in open_recording(scratch / "table.mkv"):
            recorder.add(shot, [bounds(shot.bgrx)])


def make_profile(folder):
    footage, base = Recordings([folder / "recording.mkv"]), load_profile(PRACTICE)
    stills = pick_stills(footage, lambda share: None)
    lesson = Editor(footage, stills, base, folder / "draft.json")
    lesson.draft.site = lesson.draft.name = "My Club"
    lesson.name(0, parse_field("2.name"), "Named by its picture")
    (folder / "my-club.zip").write_bytes(archive.pack(archive.read_files(lesson.save())))


def make_notebook(folder):
    names = [taught.sample(taught.SANS, name) for name in taught.names(60)]
    amounts = taught.stacks(taught.SANS, taught.amounts(30))
    notebook = taught.learned_from(names[:30], names[30:], amounts)
    for _ in range(2):
        test_cards.show(notebook.cards, ["Td", "As"])
    (folder / "notebook.bin").write_bytes(pack(notebook))


def make_spool(folder, scratch):
    """As an agent leaves it that is killed while its hub is away."""
    frames, _ = watched(folder / "recording.mkv")
    spool = Spool(scratch, "agent", limit=10**6)
    spool.mark(SPOOLED, is_open=True)
    spool.add([EncodedFrame.of(SPOOLED, frame) for frame in frames[:-1]])
    spool.close()
    (folder / "spool.sqlite3.gz").write_bytes(gzip.compress(spool.path.read_bytes(), mtime=0))


def make_store(folder, scratch):
    path = scratch / "store.sqlite3"
    with HandStore(path) as hands:
        store, outputs = Store(hands), samples.outputs(samples.frames(samples.SHORT_STACKS))
        hands.add_all(output.record for output in outputs if isinstance(output.record, Hand))
        frames, (cut,) = watched(folder / "recording.mkv", share=0.6)
        hands.add(cut.record, kept := evidence.pack(cut.evidence, frames[:6]))
        for number, (text, *_) in enumerate(CASES.values()):
            (scratch / "case.txt").write_text(text.replace("#1234567", f"#{7_000_000 + number}"))
            store.import_histories(scratch / "case.txt")
        store.study()
        store.add_alias("Çelik", "A", alias_site="PokerStars")
        store.add_note("Inès", "Calls\ntoo much")
        with (folder / "hands.jsonl").open("w", encoding="utf-8") as file:
            store.export(file)
        answers = answers_of(store) | {"pictures": digests(evidence.unpack(kept).frames)}
    (folder / "answers.json").write_text(json.dumps(answers) + "\n")
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("VACUUM")
    (folder / "store.sqlite3.gz").write_bytes(gzip.compress(path.read_bytes(), mtime=0))


def answers_of(store):
    answers = {
        "players": {player.name: player for player in store.players()},
        "aliases": store.aliases(),
        "notes": store.notes("Inès"),
        "timing": [(t.kind, t.actions, round(t.seconds, 6)) for t in store.timing()],
        "strengths": store.strengths(store.hand("1-1")),
        "modelled": store.model("McFly").hands,
        "rows": {view: list(store.sql(f"SELECT count(*) FROM {view}"))[1] for view in VIEWS},
    }
    return json.loads(msgspec.json.encode(answers))


def main(folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["RAILBIRD_HOME"] = scratch
        make_recording(folder, Path(scratch))
        make_profile(folder)
        make_spool(folder, Path(scratch))
        make_notebook(folder)
        make_store(folder, Path(scratch))


if __name__ == "__main__":
    main(Path(__file__).with_name(sys.argv[1] if sys.argv[1:] else "v1"))
