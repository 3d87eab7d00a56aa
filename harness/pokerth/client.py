"""A virtual desktop, and PokerTH windows on it that play local games with no network."""

import os
import random
import shutil
import sqlite3
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import quoteattr

from harness.pokerth.truth import logged_actions

PROGRAM = "/usr/games/pokerth"
DATA = "/usr/share/games/pokerth/"
OFFLINE = ("unshare", "--net", "--map-root-user")
DECKS = {
    "default": "defaultdeckstyle.xml",
    "default4c": "default4cdeckstyle.xml",
    "default_800x480": "defaultdeckstyle_800x480.xml",
}


def missing_tools():
    """Why PokerTH cannot be played here, or None."""
    tools = (PROGRAM, "Xvfb", "openbox", "xdotool", "unshare")
    if missing := [tool for tool in tools if not shutil.which(tool)]:
        return f"needs {', '.join(missing)}"
    if subprocess.run([*OFFLINE, "true"], capture_output=True).returncode:
        return "needs user namespaces, to keep PokerTH off the network"
    return None


@dataclass
class Game:
    names: list[str]
    speed: int = 9
    cash: int = 2000
    small_blind: int = 25
    double_every: int = 4
    all_in_rate: float = 0.05
    deck: str = "default"
    log_panel: bool = True
    animations: bool = True
    size: tuple[int, int] = (1024, 600)
    offset: tuple[int, int] = (0, 0)
    seed: int = 1
    """For the human seat's choices. The client's cards cannot be seeded."""


@contextmanager
def _running(command, env, announces=False):
    output = subprocess.PIPE if announces else subprocess.DEVNULL
    with subprocess.Popen(command, env=env, stdout=output, stderr=subprocess.DEVNULL) as process:
        try:
            process.announced = process.stdout.readline().decode().strip() if announces else None
            yield process
        finally:
            process.terminate()


class Desktop(ExitStack):
    """Xvfb and a window manager. All that is opened on it ends with it."""

    def __init__(self, width, height):
        super().__init__()
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self.env = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8", "HOME": str(self.folder)}
        screen = ["-screen", "0", f"{width}x{height}x24", "-nolisten", "tcp", "-noreset"]
        server = self.start(["Xvfb", *screen, "-displayfd", "1"], announces=True)
        self.display = self.env["DISPLAY"] = f":{server.announced}"
        self.start(["openbox", "--startup", "echo"], announces=True)
        self.xdotool("mousemove", 0, 0)

    def start(self, command, announces=False, **env):
        return self.enter_context(_running(command, self.env | env, announces))

    def xdotool(self, *words):
        command = ["xdotool", *map(str, words)]
        done = subprocess.run(command, env=self.env, timeout=60, capture_output=True, text=True)
        return done.stdout.split()


class Client:
    """One PokerTH window. Call `deal`, then `play` several times a second."""

    def __init__(self, desktop, game):
        self.desktop, self.game = desktop, game
        self.hands = 0
        self.home = Path(tempfile.mkdtemp(dir=desktop.folder))
        self._random = random.Random(game.seed)
        self._rows, self._big_blind, self._game_over = 0, 2 * game.small_blind, False
        self._configure()
        # The client allows one instance for each temporary folder.
        folders = dict.fromkeys(("HOME", "TMPDIR", "XDG_RUNTIME_DIR"), str(self.home))
        self.process = desktop.start([*OFFLINE, PROGRAM], SDL_AUDIODRIVER="dummy", **folders)
        self.window = self._find_window()

    @property
    def log(self):
        return next(self.home.glob("*.pdb"))

    def deal(self):
        menu, deadline = self.window, time.monotonic() + 60
        while self.window == menu and time.monotonic() < deadline:
            self.press("alt+1")
            time.sleep(0.1)
            self.window = self._find_window()
        self.move(*self.game.offset)
        self._stirred = time.monotonic()

    def play(self):
        """Take the human seat's turn once the log has been still for longer than a bot thinks."""
        now = time.monotonic()
        try:
            rows = logged_actions(self.log, after=self._rows)
        except sqlite3.DatabaseError:  # caught in the middle of a write
            return
        for row in rows:
            self._rows, self._stirred = row["ActionID"], now
            self._game_over = row["Action"] == "wins game"
            if row["Action"] == "posts big blind":
                self.hands, self._big_blind = self.hands + 1, row["Amount"]
        patience = 0.6 + 0.25 * (11 - self.game.speed)
        if now - self._stirred > (3 + 6 * patience if self._game_over else patience):
            self.press(*(["Shift_L"] if self._game_over else self._choose()))
            self._stirred = time.monotonic()

    def press(self, *keys):
        self.desktop.xdotool("windowactivate", "--sync", self.window, "key", *keys)

    def move(self, x, y):
        self.desktop.xdotool("windowmove", self.window, x, y)

    def _choose(self):
        """F1 folds, F2 checks or calls, F3 bets or raises the typed amount, F4 is all in."""
        if self._random.random() < self.game.all_in_rate:
            return ["F4"]
        amount = str(self._random.randint(2 * self._big_blind, 7 * self._big_blind))
        return self._random.choices([["F1"], ["F2"], ["F3"], [*amount, "F3"]], [20, 58, 7, 15])[0]

    def _find_window(self):
        search = ("search", "--sync", "--all", "--onlyvisible", "--name", "--pid", self.process.pid)
        while not (found := self.desktop.xdotool(*search, "PokerTH")):
            assert self.process.poll() is None, "PokerTH ended"
        return int(found[-1])

    def _configure(self):
        game = self.game
        settings = {
            "ConfigRevision": 104,
            "AppDataDir": DATA,
            "Language": "en",
            "PlaySoundEffects": 0,
            "DisableSplashScreenOnStartup": 1,
            "ShowGameSettingsDialogOnNewGame": 0,
            "AccidentallyCallBlocker": 0,
            "PauseBetweenHands": 0,
            "NumberOfPlayers": len(game.names),
            "StartCash": game.cash,
            "FirstSmallBlind": game.small_blind,
            "RaiseSmallBlindEveryHands": game.double_every,
            "GameSpeed": game.speed,
            "ShowRightToolBox": int(game.log_panel),
            "ShowFlipCardsAnimation": int(game.animations),
            "ShowFadeOutCardsAnimation": int(game.animations),
            "CurrentCardDeckStyle": f"{DATA}gfx/cards/{game.deck}/{DECKS[game.deck]}",
            "CurrentGameTableStyle": f"{DATA}gfx/gui/table/default/defaulttablestyle.xml",
            "GameTableWidthSave": game.size[0],
            "GameTableHeightSave": game.size[1],
            "LogOnOff": 1,
            "LogInterval": 0,  # after every action
            "LogDir": f"{self.home}/",
            "MyName": game.names[0],
        }
        settings |= {f"Opponent{i}Name": name for i, name in enumerate(game.names[1:], 1)}
        body = "".join(f"<{key} value={quoteattr(str(value))}/>" for key, value in settings.items())
        (self.home / ".pokerth").mkdir()
        (self.home / ".pokerth/config.xml").write_text(
            '<?xml version="1.0" encoding="UTF-8"?>'
            f"<PokerTH><Configuration>{body}</Configuration></PokerTH>",
            encoding="utf-8",
        )
