"""Processes that a library may start: they run none of its user's code, and end with their parent.

Each loads this module before it is safe from Ctrl-C, so nothing slow is imported here.
"""

import gc
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import context, parent_process
from types import ModuleType

_STARTING = threading.Lock()


def worker_process() -> ProcessPoolExecutor:
    """A pool of one. A larger pool hangs if one process dies while it is starting another."""
    with _without_users_code():  # this starts multiprocessing's resource tracker
        return ProcessPoolExecutor(1, _SpawnContext(), _prepare)


@contextmanager
def _without_users_code() -> Iterator[None]:
    """A spawned process would run the main script again, and import from the current folder."""
    with _STARTING:
        main, safe_path = sys.modules["__main__"], os.environ.get("PYTHONSAFEPATH", "")
        sys.modules["__main__"], os.environ["PYTHONSAFEPATH"] = ModuleType("__main__"), "1"
        try:
            yield
        finally:
            sys.modules["__main__"], os.environ["PYTHONSAFEPATH"] = main, safe_path


class _SpawnedProcess(context.SpawnProcess):
    def start(self) -> None:
        with _without_users_code():
            super().start()


class _SpawnContext(context.SpawnContext):
    Process = _SpawnedProcess


def _prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.setsid()  # a signal to the parent's group would cut an answer short
    gc.set_threshold(100_000)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(0)
