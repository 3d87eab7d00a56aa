"""The clock that a live agent times its frames by."""

import sys
import time


def _uptime() -> float:
    """Seconds that also pass while the machine sleeps, so that a nap shows as a gap."""
    if sys.platform == "linux":
        return time.clock_gettime(time.CLOCK_BOOTTIME)
    if sys.platform == "darwin":
        return time.clock_gettime(time.CLOCK_MONOTONIC)
    return time.monotonic()


class SteadyClock:
    """Begins at the wall clock's time, and does not follow its steps."""

    def __init__(self) -> None:
        self._epoch = time.time() - _uptime()

    def now_ms(self) -> int:
        return round((self._epoch + _uptime()) * 1000)
