"""Profiles on their way to other machines, as archives named by their content."""

from collections.abc import Iterable
from threading import Lock

from cachetools import LRUCache, cached

from glyphs.errors import ProfileError
from glyphs.profile.archive import pack, unpack
from glyphs.profile.spec import Profile, is_shipped, load_profile, make_profile
from pipeline.streams import keys
from pipeline.streams.connection import Client, Command

_KEPT_SECONDS = 30 * 24 * 3600  # since it was last used


def archive_of(reference: str, known: Iterable[Profile]) -> bytes:
    """Of a `known` profile or one of the user's. Empty for a shipped one: all machines have it."""
    if is_shipped(reference):
        return b""
    profile = next((one for one in known if one.reference == reference), None)
    return pack((profile or load_profile(reference)).files)


def keep(reference: str, archive: bytes | None) -> list[Command]:
    """Commands that keep a keyframe's profile in Redis, for the reducer and the other workers."""
    if is_shipped(reference):
        return []
    key = keys.profile(reference)
    return [
        ("SET", key, archive, "EX", _KEPT_SECONDS) if archive else ("EXPIRE", key, _KEPT_SECONDS)
    ]


@cached(LRUCache(64), key=lambda client, reference: reference, lock=Lock())
def fetch(client: Client, reference: str) -> Profile:
    """From Redis or this machine's disk. A reference stands for the content, so it is kept."""
    archive = None if is_shipped(reference) else client.get(keys.profile(reference))
    return open_archive(reference, archive) if archive else load_profile(reference)


def offer(client: Client, profiles: Iterable[Profile]) -> None:
    """Keep the hub's own profiles where the agents of other machines can fetch them."""
    for profile in profiles:
        key = keys.profile(profile.reference)
        if not client.expire(key, _KEPT_SECONDS):
            client.set(key, pack(profile.files), ex=_KEPT_SECONDS)


def open_archive(reference: str, archive: bytes) -> Profile:
    where = f"profile {reference} from Redis"
    profile = make_profile(reference.partition("@")[0], unpack(archive, where), where)
    if profile.reference != reference:
        raise ProfileError(f"{where} is damaged: its content does not match its name")
    return profile
