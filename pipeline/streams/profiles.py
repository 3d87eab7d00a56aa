"""Profiles on their way to other machines, as archives named by their content."""

from collections.abc import Iterable

from glyphs.errors import ProfileError
from glyphs.profile.archive import pack, unpack
from glyphs.profile.spec import Profile, is_loaded, is_shipped, load_profile, make_profile, remember
from pipeline.streams import keys
from pipeline.streams.connection import Client, Command

_KEPT_SECONDS = 30 * 24 * 3600  # since it was last used


def archive_of(reference: str) -> bytes:
    """Empty for a shipped profile, which every machine has."""
    return b"" if is_shipped(reference) else pack(load_profile(reference).files)


def accept(client: Client, reference: str, archive: bytes | None) -> list[Command]:
    """Load a keyframe's profile. The commands keep it in Redis for the other workers."""
    if is_shipped(reference):
        return []
    if not archive:
        fetch(client, reference)
        return [("EXPIRE", keys.profile(reference), _KEPT_SECONDS)]
    _open(reference, archive)
    return [("SET", keys.profile(reference), archive, "EX", _KEPT_SECONDS)]


def fetch(client: Client, reference: str) -> Profile:
    """Afterwards `load_profile` finds it too."""
    if is_shipped(reference) or is_loaded(reference):
        return load_profile(reference)
    archive = client.get(keys.profile(reference))
    return _open(reference, archive) if archive else load_profile(reference)


def offer(client: Client, profiles: Iterable[Profile]) -> None:
    """Keep the hub's own profiles where the agents of other machines can fetch them."""
    for profile in profiles:
        key = keys.profile(profile.reference)
        if not client.expire(key, _KEPT_SECONDS):
            client.set(key, pack(profile.files), ex=_KEPT_SECONDS)


def _open(reference: str, archive: bytes) -> Profile:
    where = f"profile {reference} from Redis"
    profile = make_profile(reference.partition("@")[0], unpack(archive, where), where)
    if profile.reference != reference:
        raise ProfileError(f"{where} is damaged: its content does not match its name")
    return remember(profile)
