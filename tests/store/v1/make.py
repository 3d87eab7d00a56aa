"""Wrote `store.sqlite3.gz`, with release 0.1.0's code first on the path. It is never run again."""

import gzip
import tempfile
from decimal import Decimal
from pathlib import Path

from msgspec.structs import replace

from pipeline.store.hands import HandStore
from railbird import Store
from tests.histories.texts import one
from tests.store.watched import SHOWDOWN, STEAL, doubted, misread, seen, walks

HERE = Path(__file__).parent

with tempfile.TemporaryDirectory() as folder:
    with HandStore(path := Path(folder, "store")) as hands:
        store = Store(hands)
        for history in sorted([*HERE.glob("*.txt"), *HERE.glob("*.ohh")]):
            store.import_histories(history)
        hands.add(misread(store.hand("1234567"), 1, name="Ã„"))
        hands.add_all([misread(seen(one(SHOWDOWN)), 1, name="llya"), one(SHOWDOWN)])
        store.add_note("llya", "Limps aces")
        hands.add_all(
            [one(STEAL), replace(misread(seen(one(STEAL)), 3, net="2.50"), rake=Decimal("0.50"))]
        )
        hands.add_all(seen(hand, hand_id=None, site="Club", table="night/1") for hand in walks(6))
        notes = ("A person corrected the pot.", "A fold was inferred.")
        hands.add(doubted(seen(one(STEAL), site="Club", hand_id="7", repairs=notes)), b"frames")
    (HERE / "store.sqlite3.gz").write_bytes(gzip.compress(path.read_bytes(), mtime=0))
