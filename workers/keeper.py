"""Runs a server until nobody holds a lock on a file: `keeper.py LOCK COMMAND...`.

A server that is killed is started again. This is run as a script and imports nothing of
Railbird, so it stays small.
"""

import ctypes
import fcntl
import signal
import subprocess
import sys
import threading
from pathlib import Path

_PR_SET_PDEATHSIG = 1
_LOOK_SECONDS = 0.25


def _end_with_parent() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)


def main(lock_path: str, *command: str) -> int:
    # The lock stays taken until this process ends, so a newcomer waits for the shutdown.
    lock = Path(lock_path).open("a")  # noqa: SIM115
    unused = threading.Event()

    def await_last_user() -> None:
        fcntl.flock(lock, fcntl.LOCK_EX)
        unused.set()

    server = subprocess.Popen(command, preexec_fn=_end_with_parent)
    threading.Thread(target=await_last_user, daemon=True).start()
    while not unused.wait(_LOOK_SECONDS):
        if (status := server.poll()) is None:
            continue
        if status >= 0:  # it ended of its own accord, and would again
            return status
        server = subprocess.Popen(command, preexec_fn=_end_with_parent)
    server.terminate()
    return server.wait()


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
