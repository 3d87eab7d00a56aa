"""Records a PokerTH game as `frames.mkv`, with the truth from its log in `truth.jsonl`."""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

from glyphs.image.geometry import bounds
from harness.pokerth.client import Client, Desktop
from harness.pokerth.truth import logged_hands
from pipeline.capture.recorder import Recorder
from pipeline.capture.sources.screen import Screen


def record(game, hands, folder, timeout=1800):
    folder.mkdir(parents=True)
    (x, y), (width, height) = game.offset, game.size
    with Desktop((x + width + 25) // 2 * 2, (y + height + 45) // 2 * 2) as desktop:
        client = Client(desktop, game)
        with (
            mock.patch.dict(os.environ, desktop.env, clear=True),
            Screen(fps=10) as screen,
            Recorder(folder / "frames.mkv") as recorder,
            ThreadPoolExecutor(max_workers=1) as hand,
        ):
            playing = hand.submit(play, [client], hands, timeout)
            for shot in screen:
                recorder.add(shot, [bounds(shot.bgrx)])
                if playing.done():
                    break
            playing.result()
        client.process.terminate()
        client.process.wait()
        lines = [json.dumps(hand, ensure_ascii=False) + "\n" for hand in logged_hands(client.log)]
    (folder / "truth.jsonl").write_text("".join(lines), encoding="utf-8")


def play(clients, hands, timeout):
    """Until every client has finished this many hands."""
    for client in clients:
        client.deal()
    deadline = time.monotonic() + timeout
    while min(client.hands for client in clients) <= hands:
        assert time.monotonic() < deadline, "PokerTH has stalled"
        for client in clients:
            client.play()
        time.sleep(0.05)
    time.sleep(0.3)
