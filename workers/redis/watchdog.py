"""Keeps Redis running in the current folder, for as long as any command holds a lock there.

    watchdog.py SOCKET HUNG_SECONDS COMMAND...

A server that ends or hangs is started again. This is run as a script and imports nothing of
Railbird, so it stays small.
"""

import ctypes
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from pathlib import Path

from filelock import lock_descriptor, unlock_descriptor

USER_FILES = "user-*.lock"
USERS_LOCK = "count.lock"
"""Held to add or count users, and from the last user's end until the server has gone."""

_PR_SET_PDEATHSIG = 1
_CHECK_SECONDS = 0.25
_PING_SECONDS = 1
_RETRY_SECONDS = 2


def users(folder: Path) -> list[Path]:
    """The lock files of the commands that run. Those of killed ones are deleted."""
    for path in folder.glob(USER_FILES):
        with path.open("a") as file:
            if lock_descriptor(file.fileno(), blocking=False):
                path.unlink()
    return list(folder.glob(USER_FILES))


def _end_with_parent() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)


def _start(command: Sequence[str]) -> subprocess.Popen[bytes]:
    # It inherits the lock that tells others not to start a second server on the same files.
    return subprocess.Popen(command, preexec_fn=_end_with_parent, close_fds=False)


def _answers(socket_path: str) -> bool:
    """Anything will do: a server that is loading, or wants a password, is not hung."""
    with socket.socket(socket.AF_UNIX) as line:
        line.settimeout(_PING_SECONDS)
        try:
            line.connect(socket_path)
            line.sendall(b"PING\r\n")
            return bool(line.recv(256))
        except OSError:
            return False


def main(socket_path: str, hung_seconds: str, *command: str) -> int:
    users_lock, unused = os.open(USERS_LOCK, os.O_RDWR | os.O_CREAT), threading.Event()

    def await_last_user() -> None:
        while lock_descriptor(users_lock) and (running := users(Path())):
            with running[0].open("a") as file:
                unlock_descriptor(users_lock)
                lock_descriptor(file.fileno())
        unused.set()

    server, has_run, unanswered = _start(command), False, 0.0
    threading.Thread(target=await_last_user, daemon=True).start()
    while not unused.wait(_CHECK_SECONDS):
        if (status := server.poll()) is None:
            asked = time.monotonic()
            if _answers(socket_path):
                has_run, unanswered = True, 0
                continue
            # Capped, so that a machine that has slept does not count that time.
            unanswered += _CHECK_SECONDS + min(_PING_SECONDS, time.monotonic() - asked)
            if unanswered > float(hung_seconds):
                server.kill()
        elif status > 0 and not has_run:  # it cannot start, and its user is waiting to say why
            return status
        elif not (status > 0 and unused.wait(_RETRY_SECONDS)):
            server, has_run, unanswered = _start(command), True, 0
    server.terminate()
    server.send_signal(signal.SIGCONT)
    try:
        return server.wait(float(hung_seconds))
    except subprocess.TimeoutExpired:
        server.kill()
        return server.wait()


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
