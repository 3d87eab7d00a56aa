"""A profile's files, out of a folder or a zip archive and into one. Only data is ever taken."""

import io
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path, PurePosixPath

from glyphs.errors import ProfileError

MAIN = "profile.toml"
MAX_FILES = 200
MAX_BYTES = 32_000_000

_SUFFIXES = (".toml", ".png", ".md", ".txt")
_NOT_IN_NAMES = frozenset('\\:*?"<>|')

Files = Mapping[str, bytes]


def read_files(path: Path) -> Files:
    """The data files that lie beside `profile.toml`, in a folder or an archive."""
    try:
        if not path.is_dir():
            _check_size(str(path), [path.stat().st_size])
            return unpack(path.read_bytes(), str(path))
        files = [file for file in path.iterdir() if _is_data(file.name) and file.is_file()]
        for file in files:
            if file.resolve().parent != path.resolve():
                raise ProfileError(f"{file} is a link to a file outside its folder")
        _check_size(str(path), [file.stat().st_size for file in files])
        return {file.name: file.read_bytes() for file in files}
    except OSError as error:
        raise ProfileError(f"cannot read {error.filename or path}: {error.strerror}") from error


def unpack(data: bytes, where: str) -> Files:
    """An archive may hold the files themselves or their folder."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = {_inner_path(entry.filename, where): entry for entry in archive.infolist()}
            tops = [path.parent for path in entries if path.name == MAIN]
            if len(tops) != 1:
                raise ProfileError(f"{where} must hold one {MAIN}; it holds {len(tops)}")
            wanted = {
                path.name: entry
                for path, entry in entries.items()
                if path.parent == tops[0] and _is_data(path.name) and not entry.is_dir()
            }
            _check_size(where, [entry.file_size for entry in wanted.values()])
            return {name: _read(archive, entry, where) for name, entry in wanted.items()}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise ProfileError(f"cannot read {where} as a zip archive: {error}") from error


def pack(files: Files) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)  # undated, so that equal profiles pack alike
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, files[name], zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def digest(files: Files) -> str:
    whole = sha256()
    for name in sorted(files):
        whole.update(sha256(name.encode()).digest() + sha256(files[name]).digest())
    return whole.hexdigest()[:20]


def _is_data(name: str) -> bool:
    is_plain = name.isprintable() and not name.startswith(".") and _NOT_IN_NAMES.isdisjoint(name)
    return is_plain and name.lower().endswith(_SUFFIXES)


def _inner_path(name: str, where: str) -> PurePosixPath:
    path = PurePosixPath(name.replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts:
        raise ProfileError(f"{where} names a file outside itself: {name}")
    return path


def _read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, where: str) -> bytes:
    # Only these two can be unpacked no further than the size that the archive states.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ProfileError(f"{where} is compressed in an unusual way; zip it with Deflate")
    with archive.open(entry) as file:
        return file.read(entry.file_size)


def _check_size(where: str, sizes: Sequence[int]) -> None:
    if len(sizes) > MAX_FILES or sum(sizes) > MAX_BYTES:
        raise ProfileError(
            f"{where} is too large: a profile has at most {MAX_FILES} files "
            f"and {MAX_BYTES // 1_000_000} MB"
        )
