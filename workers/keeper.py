"""Runs a server until nobody holds a lock on a file: `keeper.py LOCK COMMAND...`.

It is started as a script and imports nothing of Railbird, so it stays small.
"""

import ctypes
import fcntl
import signal
import subprocess
import sys
import threading
from pathlib import Path

_PR_SET_PDEATHSIG = 1


def _end_with_parent() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)


def main(lock_path: str, *command: str) -> int:
    server = subprocess.Popen(command, preexec_fn=_end_with_parent)
    # The lock stays taken until this process ends, so a newcomer waits for the shutdown.
    lock = Path(lock_path).open("a")  # noqa: SIM115

    def stop_when_unused() -> None:
        fcntl.flock(lock, fcntl.LOCK_EX)
        server.terminate()

    threading.Thread(target=stop_when_unused, daemon=True).start()
    return server.wait()


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
