import json
import os
import signal
import socket
from itertools import islice

import pytest
from PIL import Image

from tests.pokerth.truth import grade, read_lines
from tests.samples import SHARED, SHORT_STACKS, SIX_HANDED, shots, truth, video
from tests.system.conftest import until


def is_exact(name, hands):
    return list(grade(truth(name), hands).values()) == ["exact"] * 6


def test_replay_stores_each_hand_once_and_two_games_with_the_same_numbers_apart(shell):
    first = shell.run("replay", video(SIX_HANDED), "--json")
    hands = [json.loads(line) for line in first.stdout.splitlines()]
    assert is_exact(SIX_HANDED, hands) and len(hands) == 6
    events = [json.loads(line) for line in first.stderr.splitlines()]
    assert {"event": "hand verified", "table": "six-handed/1", "hand": "1-3"}.items() <= (
        next(event for event in events if event.get("hand") == "1-3").items()
    )
    assert shell.processes() == []

    assert shell.json("replay", video(SIX_HANDED), "--json", "--profile", "pokerth") == hands
    assert shell.json("export", "--format", "jsonl") == hands
    shell.run("replay", video(SHORT_STACKS))
    assert len(shell.json("export")) == 12
    assert "several hands match '1-3'" in shell.error("explain", "1-3")
    assert "One legal sequence" in shell.run("explain", hands[2]["id"][:6]).stdout


def test_the_demo_plays_two_tables_prints_statistics_and_can_be_cleared(shell):
    printed = shell.run("demo").stdout
    assert "12 hands: 12 verified, 0 partial" in printed and "VPIP" in printed
    hands = shell.json("export")
    assert {tuple(hand["tags"]) for hand in hands} == {("demo",)}
    for name in (SIX_HANDED, SHORT_STACKS):
        assert is_exact(name, [hand for hand in hands if hand["table"] == f"{name}/1"])

    seats = [
        seat for name in (SIX_HANDED, SHORT_STACKS) for h in truth(name) for seat in h["seats"]
    ]
    players = shell.json("stats", "--json")
    assert {player["name"] for player in players} == {seat["name"] for seat in seats}
    for player in players:
        nets = [s["final_stack"] - s["stack"] for s in seats if s["name"] == player["name"]]
        (won,) = player["winnings"]
        assert (player["hands"], int(won["net"])) == (len(nets), sum(nets))
    adjusted = [float(player["winnings"][0]["adjusted"]) for player in players]
    assert abs(sum(adjusted)) < 0.1
    assert adjusted != [float(player["winnings"][0]["net"]) for player in players]

    assert shell.run("demo", "--clear").stdout == "Removed 12 demo hands.\n"
    assert shell.json("export") == shell.json("stats", "--json") == []


def test_a_truncated_video_keeps_its_hands_and_explains_the_cut_one(shell):
    data = video(SIX_HANDED).read_bytes()
    (shell.folder / "cut.mkv").write_bytes(data[: len(data) * 2 // 3])
    assert "cut.mkv is truncated" in shell.error("replay", "cut.mkv")
    *whole, cut = shell.json("export")
    assert whole and set(grade(truth(SIX_HANDED)[: len(whole)], whole).values()) == {"exact"}
    assert cut["problems"] == ["The end of the hand was not seen."]

    explained = shell.run("explain", cut["hand_id"], "--frames", "seen").stdout
    assert ">>>             The end of the hand was not seen." in explained
    assert "name fish&chips" in explained
    last = Image.open(max((shell.folder / "seen").iterdir()))
    assert any(shot.rgb[26:405, 6:1018].tobytes() == last.tobytes() for shot in shots(SIX_HANDED))

    shell.run("replay", video(SIX_HANDED))
    assert is_exact(SIX_HANDED, shell.json("export"))


def test_a_folder_of_images_is_a_source(shell):
    (folder := shell.folder / "stills").mkdir()
    for shot in islice(shots(SHORT_STACKS), 90):
        Image.fromarray(shot.rgb.copy()).save(folder / f"{shot.time_ms}.bmp")
    hands = shell.json("replay", folder, "--json")
    assert grade(truth(SHORT_STACKS)[:1], hands) == {"1-1": "exact"}


def test_bad_input_gets_one_clear_message(shell):
    Image.new("RGB", (1280, 720), (24, 98, 0)).save(shell.folder / "felt.png")
    (shell.folder / "words.mkv").write_text("words")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"redis://:hunter2@127.0.0.1:{unused.getsockname()[1]}"
        unreachable = shell.error("replay", video(SIX_HANDED), RAILBIRD_REDIS_URL=url)
    assert "cannot reach Redis at redis://127.0.0.1" in unreachable and "hunter2" not in unreachable
    assert "gone.mkv does not exist" in shell.error("replay", "gone.mkv")
    assert "cannot read words.mkv as a video" in shell.error("replay", "words.mkv")
    assert "no poker table was found in felt.png" in shell.error("replay", "felt.png")
    assert "pokerth, practice-classic" in shell.error("replay", video(SIX_HANDED), "--profile", "x")
    assert "X,Y,W,H" in shell.error("capture", "--region", "1,2,3")
    assert "no stored hand" in shell.error("explain", "%")
    assert "RAILBIRD_HOME" in shell.error("stats", RAILBIRD_HOME="words.mkv")
    for command in (["worker"], ["subscribe"], ["status"], ["capture", "--video", "felt.png"]):
        assert "run `railbird up`" in shell.error(*command)


def test_without_redis_on_the_path_the_embedded_server_serves(shell):
    assert is_exact(SHORT_STACKS, shell.json("replay", video(SHORT_STACKS), "--json", PATH=""))
    assert "valkey" in (shell.settings.redis_folder / "redis.log").read_text().lower()


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_an_interrupted_replay_leaves_no_process_behind(shell, number, status):
    replay = shell.start("replay", video(SIX_HANDED), "--json")
    until(replay.out)
    assert len(shell.processes()) >= 4  # itself, a worker, the keeper and Redis
    os.killpg(replay.pid, number)
    assert replay.wait(30) == status
    if number is signal.SIGINT:
        assert shell.processes() == [] and "Traceback" not in replay.err()
        assert shell.json("export") == [json.loads(line) for line in replay.out().splitlines()]
    until(lambda: not shell.processes(), seconds=15)


@pytest.mark.skipif(not SHARED.is_dir(), reason="needs the reference recordings in ../shared")
@pytest.mark.parametrize("name", ["six_ordinary", "side_pots", "stock_deck", "six_maxspeed"])
def test_the_reference_recordings(shell, name):
    hands = shell.json("replay", SHARED / name / "frames.mkv", "--json")
    grades = grade(read_lines(SHARED / name / "truth.jsonl"), hands).values()
    allowed = {"exact", "partial", "missing"} if name == "six_maxspeed" else {"exact"}
    assert {verdict.partition(":")[0] for verdict in grades} <= allowed
    assert sum(hand["status"] == "verified" for hand in hands) == list(grades).count("exact")
