"""Reads passages of histories into rows for the store, in helper processes once there are many.

Each helper process holds one batch at a time and answers only when asked, so no pipe can jam.
"""

import gc
import os
import struct
import subprocess
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

import msgspec

from pipeline.formats.export import Format
from pipeline.formats.reader import HandText, read_passage
from pipeline.formats.values import OtherGameError, UnreadableError
from pipeline.importing.summary import Verdict
from pipeline.store.rows import Derived, derive

Reading = Derived | dict[Verdict, str]
"""A hand, or why there is none."""

_MOST_HELPERS = 2  # the store cannot keep up with more
_LENGTH = struct.Struct("<Q")
_passages = msgspec.msgpack.Decoder(list[HandText])
_readings = msgspec.msgpack.Decoder(list[Reading])

_Helper = subprocess.Popen[bytes]


class ParserPool:
    def __init__(self, helpers: int | None = None) -> None:
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
        self._size = (min(_MOST_HELPERS, cores) if cores > 1 else 0) if helpers is None else helpers
        self._idle: list[_Helper] = []
        self._busy: deque[tuple[_Helper, list[HandText]]] = deque()

    def hand_over(self, batch: list[HandText]) -> Iterator[tuple[list[HandText], list[Reading]]]:
        """Yields an earlier batch with its readings, if a helper had to be freed for this one."""
        if not self._size:
            yield batch, read_all(batch)
            return
        done = [self._collect()] if len(self._busy) == self._size else []
        helper = self._idle.pop() if self._idle else _start_helper()
        self._busy.append((helper, batch))
        with suppress(OSError):  # a dead helper is noticed when it does not answer
            _send(helper.stdin, batch)
        yield from done

    def finish(self, last: list[HandText]) -> Iterator[tuple[list[HandText], list[Reading]]]:
        readings = read_all(last)
        while self._busy:
            yield self._collect()
        yield last, readings

    def dismiss(self) -> None:
        for helper in [*self._idle, *(helper for helper, _ in self._busy)]:
            _stop(helper)
        self._idle, self._busy = [], deque()

    def _collect(self) -> tuple[list[HandText], list[Reading]]:
        helper, batch = self._busy[0]
        answer = _receive(helper.stdout)
        self._busy.popleft()
        if answer is None:
            _stop(helper)
            return batch, read_all(batch)
        self._idle.append(helper)
        return batch, _readings.decode(answer)


def read_all(passages: list[HandText]) -> list[Reading]:
    readings: list[Reading] = []
    for passage in passages:
        try:
            derived = derive(*read_passage(passage))
            is_copy = passage.format is Format.JSONL
            readings.append(msgspec.structs.replace(derived, is_copy=True) if is_copy else derived)
        except OtherGameError as game:
            readings.append({Verdict.SKIPPED: encodable(str(game))})
        except UnreadableError as error:
            readings.append({Verdict.REFUSED: encodable(str(error))})
    return readings


def encodable(text: str) -> str:
    """File names and JSON strings can hold halves of characters."""
    return text.encode(errors="replace").decode()


def _start_helper() -> _Helper:
    # A session of its own keeps Ctrl-C from it; it ends when its standard input does.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,
    )


def _stop(helper: _Helper) -> None:
    with suppress(OSError), helper:
        helper.kill()


def _send(pipe: IO[bytes] | None, value: object) -> None:
    assert pipe is not None
    message = msgspec.msgpack.encode(value)
    pipe.writelines([_LENGTH.pack(len(message)), message])
    pipe.flush()


def _receive(pipe: IO[bytes] | None) -> bytes | None:
    assert pipe is not None
    if len(head := pipe.read(_LENGTH.size)) < _LENGTH.size:
        return None
    (length,) = _LENGTH.unpack(head)
    return message if len(message := pipe.read(length)) == length else None


def _serve() -> None:
    gc.set_threshold(100_000)
    with suppress(BrokenPipeError):
        while request := _receive(sys.stdin.buffer):
            _send(sys.stdout.buffer, read_all(_passages.decode(request)))
    os._exit(0)


if __name__ == "__main__":
    _serve()
