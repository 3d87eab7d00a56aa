"""The profiles that are known by name: the shipped ones, and the user's own."""

import re
import shutil
import tempfile
import unicodedata
from pathlib import Path

from glyphs.errors import ProfileError
from glyphs.home import railbird_home
from glyphs.profile.archive import MAIN, Files

SHIPPED = Path(__file__).parents[1] / "profiles"

_LONGEST_NAME = 40


def shipped_profiles() -> list[str]:
    return sorted(path.parent.name for path in SHIPPED.glob(f"*/{MAIN}"))


def own_profiles() -> dict[str, Path]:
    """Each one's folder or archive, by name."""
    folder = railbird_home() / "profiles"
    paths = [*folder.glob("[!.]*.zip"), *(path.parent for path in folder.glob(f"[!.]*/{MAIN}"))]
    return dict(sorted({name_of(path): path for path in paths}.items()))


def plain_name(text: str) -> str:
    """`My Club (6-max)` is `my-club-6-max`: safe as a file's name and in a key."""
    words = re.findall(r"\w+", unicodedata.normalize("NFC", text).lower())
    return "-".join(words)[:_LONGEST_NAME].rstrip("-") or "profile"


def name_of(path: Path) -> str:
    return plain_name(path.stem if path.suffix.lower() == ".zip" else path.name)


def save_profile(name: str, files: Files) -> Path:
    """Make these files the user's own profile of that name, in place of any there was."""
    if name in shipped_profiles():
        raise ProfileError(f"{name!r} is the name of a shipped profile; choose another")
    folder = railbird_home() / "profiles"
    railbird_home().mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=folder) as scratch:
        (new := Path(scratch, "new")).mkdir()
        for file, data in files.items():
            (new / file).write_bytes(data)
        if old := own_profiles().get(name):
            old.rename(Path(scratch, "old"))
        return new.rename(folder / name)


def remove(name: str) -> None:
    if name in shipped_profiles():
        raise ProfileError(f"{name!r} is shipped with Railbird and cannot be removed")
    if not (path := own_profiles().get(plain_name(name))):
        raise ProfileError(f"you have no profile {name!r}; `railbird profile list` shows them")
    if path.is_symlink() or path.is_file():
        path.unlink()
    else:
        shutil.rmtree(path)
