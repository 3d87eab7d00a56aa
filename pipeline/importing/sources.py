"""The files behind some paths, with archives opened."""

import os
import shutil
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, NamedTuple

from pipeline.formats.values import UnreadableError

READ_ERRORS = (OSError, EOFError, zipfile.BadZipFile, zlib.error)

_ZIP_MARKS = (b"PK\3\4", b"PK\5\6")
_DEEPEST_ARCHIVE = 3
_HIGHEST_RATIO = 500  # real histories shrink about tenfold
_ALWAYS_SAFE_BYTES = 10**7
_LEAST_MEMBER_BYTES = 10**4  # what opening one costs, so that empty ones count too
# Python unpacks the other methods without a limit, whatever size a member claims.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_TOO_LARGE = f"it unpacks to over {_HIGHEST_RATIO} times its size"


class SourceFile(NamedTuple):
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


def sources(path: Path) -> Iterator[SourceFile]:
    """The file itself, or the members of an archive. Each is open until the next is asked for."""
    try:
        with path.open("rb") as file:
            if is_archive(file.peek(4)):
                members = _Archive(path.stat().st_size).members(str(path), file, 1)
                yield from (member._replace(outermost=file) for member in members)
            else:
                yield SourceFile(str(path), file, outermost=file)
    except (OSError, UnreadableError) as error:
        yield SourceFile(str(path), None, cause_of(error))


def cause_of(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    if isinstance(error, UnreadableError):
        return str(error)
    return f"the archive is damaged: {error}"


class _Archive:
    """One allowance for all members at every depth, since they may overlap or nest."""

    def __init__(self, size: int) -> None:
        self._allowance = _ALWAYS_SAFE_BYTES + _HIGHEST_RATIO * size

    def members(self, name: str, file: IO[bytes], depth: int) -> Iterator[SourceFile]:
        try:
            archive = zipfile.ZipFile(file)
        except (*READ_ERRORS, ValueError, NotImplementedError) as error:
            yield SourceFile(name, None, cause_of(error))
            return
        for info in sorted(archive.infolist(), key=lambda info: info.filename):
            inner, trouble = f"{name}/{info.filename}", _trouble(info)
            self._allowance -= _LEAST_MEMBER_BYTES + (0 if trouble else info.file_size)
            if self._allowance < 0:
                raise UnreadableError(_TOO_LARGE)
            if info.filename.endswith("/") or "__MACOSX/" in inner:
                continue
            if trouble:
                yield SourceFile(inner, None, trouble)
                continue
            try:
                with archive.open(info) as member:
                    yield from self._member(inner, member, depth)
            except (*READ_ERRORS, ValueError, NotImplementedError) as error:
                yield SourceFile(inner, None, cause_of(error))

    def _member(self, name: str, member: IO[bytes], depth: int) -> Iterator[SourceFile]:
        nested = is_archive(member.read(4))
        member.seek(0)
        if not nested:
            yield SourceFile(name, member)
        elif depth < _DEEPEST_ARCHIVE:
            # Each step back in a packed member would unpack it again from its start.
            with SpooledTemporaryFile(_ALWAYS_SAFE_BYTES) as unpacked:
                shutil.copyfileobj(member, unpacked)
                yield from self.members(name, unpacked, depth + 1)
        else:
            yield SourceFile(name, None, f"archives nest over {_DEEPEST_ARCHIVE} deep")


def _trouble(info: zipfile.ZipInfo) -> str:
    if info.flag_bits & 1:
        return "it is locked with a password: unpack it first"
    if info.compress_type not in _METHODS:
        return "it is packed by another method than Deflate: unpack it first"
    if info.file_size > max(_ALWAYS_SAFE_BYTES, _HIGHEST_RATIO * info.compress_size):
        return _TOO_LARGE
    return ""
