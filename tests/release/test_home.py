"""A home that a release left in the middle of play is taken up where it stopped.

`home.tar.xz` was written by that release's own code, and goes with its sample store. It has
settings, a taught profile, learned glyphs, and in Redis's files:

- the `six-handed` recording, all read, with three hands published but not stored, and the
  reducer in the middle of the fourth;
- `recording.mkv` under the taught profile: half is read, a quarter waits in Redis, and the rest is
  in the spool of the agent `laptop`, which was killed;
- the subscriber `my-notebook`, which has had two hands, and a queued job of each stage.

Its keys do not expire, as if the upgrade had taken a few seconds.
"""

import tarfile
from decimal import Decimal
from hashlib import blake2b

import pytest
from PIL import Image
from rq import Queue

from harness import samples
from harness.pokerth.truth import grade
from harness.shell import until
from railbird import Store, subscribe
from tests.histories.cases import CASES
from tests.release.make_samples import FILMED
from tests.release.releases import json_lines, unpack_store
from tests.system.conftest import shell  # noqa: F401 (a fixture)


@pytest.fixture
def upgraded(release, shell):  # noqa: F811
    home = shell.settings.home
    with tarfile.open(release / "home.tar.xz") as archive:
        archive.extractall(home, filter="data")
    unpack_store(release, home / "railbird.sqlite3")
    # A spool is named after its hub's address, which has moved with the home.
    hub = blake2b(shell.settings.url.encode(), digest_size=4).hexdigest()
    (spool,) = (home / "spool").iterdir()
    spool.rename(spool.with_name(f"laptop@{hub}-1.sqlite3"))
    return shell


def test_its_profile_and_glyphs_are_listed(upgraded):
    profiles = upgraded.json("profile", "list", "--json")
    assert [(p["name"], p["problem"]) for p in profiles if p["origin"] == "yours"] == [
        ("my-club", None)
    ]
    learned = {(glyph["profile"], glyph["text"]) for glyph in upgraded.json("glyphs", "--json")}
    assert {("pokerstars", text) for text in ("0", "7", "$", "Td")} <= learned


def test_the_hands_in_play_are_finished_and_nothing_is_lost(upgraded, release):
    hub = upgraded.start("up", "--port", 0)
    until(lambda: "Railbird is up" in hub.err())
    assert '"workers":1' in hub.err().replace(" ", "")  # by the settings, as is the agent's name
    (blank := upgraded.folder / "blank").mkdir()
    Image.new("RGB", (64, 64)).save(blank / "1.png")
    assert "no poker table" in upgraded.error("capture", "--video", blank)

    before = json_lines(release / "hands.jsonl")
    truth = samples.truth(samples.SIX_HANDED)
    with upgraded.settings.open_store() as store:
        until(lambda: len(list(Store(store).hands())) == len(before) + len(truth) + 1)
    stored = {hand["id"]: hand for hand in upgraded.json("export", "--format", "jsonl")}
    for hand in before:
        assert stored.pop(hand["id"])["actions"] == hand["actions"]
    (taught,) = (hand for hand in stored.values() if hand["site"] == "My Club")
    assert taught["status"] == "verified"
    nets = sorted(Decimal(net) for net in CASES[FILMED][1].values())
    assert sorted(Decimal(seat["net"]) for seat in taught["seats"]) == nets
    watched = [hand for hand in stored.values() if hand is not taught]
    assert set(grade(truth, watched).values()) == {"exact"}
    assert list((upgraded.settings.home / "spool").iterdir()) == []

    resumed = [h.hand_id for h in subscribe(name="my-notebook", kind="hand", follow=False)]
    assert sorted(resumed) == sorted(["1-3", "1-4", "1-5", "1-6", taught["hand_id"]])
    with upgraded.settings.connect() as client:
        queues = Queue.all(client)
        until(lambda: not any(queue.count for queue in queues if queue.name != "study"))
        assert [queue.name for queue in queues if queue.failed_job_registry.count] == []
    assert "Traceback" not in hub.err()
