"""The files behind some paths, with archives opened."""

import lzma
import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, NamedTuple

READ_ERRORS = (OSError, EOFError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)

_ZIP_MARKS = (b"PK\3\4", b"PK\5\6")
_DEEPEST_ARCHIVE = 3
_HIGHEST_RATIO = 500  # real histories shrink about tenfold
_ALWAYS_SAFE_BYTES = 10**7


class Source(NamedTuple):
    name: str
    file: IO[bytes] | None
    """None if it cannot be read."""
    trouble: str = ""
    outermost: IO[bytes] | None = None

    def progress(self) -> int:
        """Bytes into the file on the disk."""
        return self.outermost.tell() if self.outermost and self.outermost.seekable() else 0


def files_under(paths: Iterable[Path]) -> Iterator[Path]:
    """In the order of their names. A folder that cannot be listed stands for its files."""
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        closed: list[OSError] = []
        for folder, inner, names in os.walk(path, onerror=closed.append):
            inner[:] = sorted(name for name in inner if not name.startswith("."))
            found = (Path(folder, name) for name in sorted(names) if not name.startswith("."))
            yield from filter(Path.is_file, found)
        yield from (Path(error.filename) for error in closed)


def is_archive(head: bytes) -> bool:
    return head.startswith(_ZIP_MARKS)


def sources(path: Path) -> Iterator[Source]:
    """The file itself, or the members of an archive. Each is open until the next is asked for."""
    try:
        with path.open("rb") as file:
            if is_archive(file.peek(4)):
                yield from (part._replace(outermost=file) for part in _members(str(path), file, 1))
            else:
                yield Source(str(path), file, outermost=file)
    except OSError as error:
        yield Source(str(path), None, cause_of(error))


def cause_of(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return f"the archive is damaged: {error}"


def _members(name: str, file: IO[bytes], depth: int) -> Iterator[Source]:
    try:
        archive = zipfile.ZipFile(file)
    except (*READ_ERRORS, ValueError, NotImplementedError) as error:
        yield Source(name, None, cause_of(error))
        return
    for info in sorted(archive.infolist(), key=lambda info: info.filename):
        inner = f"{name}/{info.filename}"
        if info.is_dir() or "__MACOSX/" in inner:
            continue
        if info.flag_bits & 1:
            yield Source(inner, None, "it is locked with a password: unpack it first")
            continue
        if info.file_size > max(_ALWAYS_SAFE_BYTES, _HIGHEST_RATIO * info.compress_size):
            yield Source(inner, None, f"it unpacks to over {_HIGHEST_RATIO} times its size")
            continue
        try:
            with archive.open(info) as member:
                nested = is_archive(member.read(4))
                member.seek(0)
                if not nested:
                    yield Source(inner, member)
                elif depth < _DEEPEST_ARCHIVE:
                    yield from _members(inner, member, depth + 1)
                else:
                    yield Source(inner, None, f"archives nest over {_DEEPEST_ARCHIVE} deep")
        except (*READ_ERRORS, ValueError, NotImplementedError) as error:
            yield Source(inner, None, cause_of(error))
