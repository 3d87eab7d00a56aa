"""Profiles on their way to other machines, as archives named by their content."""

from collections.abc import Iterable

from glyphs.bundle import pack, unpack
from glyphs.errors import ProfileError
from glyphs.profile import Profile, is_loaded, is_shipped, load_profile, make_profile, remember
from pipeline.streams import keys
from pipeline.streams.connection import Client

_KEPT_SECONDS = 30 * 24 * 3600  # since it was last used; frames may wait long for a worker


def send_for_table(client: Client, table: str, reference: str) -> None:
    """Let any worker read this table."""
    if not is_shipped(reference):
        _send(client, load_profile(reference))
        client.set(keys.profile_of(table), reference, ex=_KEPT_SECONDS)


def fetch_for_table(client: Client, table: str) -> None:
    """Afterwards `load_profile` finds the table's profile in this process."""
    if reference := client.get(keys.profile_of(table)):
        _fetch(client, reference.decode())


def offer(client: Client, profiles: Iterable[Profile]) -> None:
    """Give the hub's own profiles to the agents of other machines."""
    pipe = client.pipeline().delete(keys.OFFERED_PROFILES)
    for profile in profiles:
        _send(client, profile)
        pipe.sadd(keys.OFFERED_PROFILES, profile.reference)
    pipe.execute()


def offered(client: Client) -> list[Profile]:
    references = sorted(reference.decode() for reference in client.smembers(keys.OFFERED_PROFILES))
    return [profile for reference in references if (profile := _fetch(client, reference))]


def _send(client: Client, profile: Profile) -> None:
    key = keys.profile(profile.reference)
    if not client.expire(key, _KEPT_SECONDS):
        client.set(key, pack(profile.files), ex=_KEPT_SECONDS)


def _fetch(client: Client, reference: str) -> Profile | None:
    if is_loaded(reference):
        return load_profile(reference)
    if not (archive := client.get(keys.profile(reference))):
        return None
    where = f"profile {reference} from Redis"
    profile = make_profile(reference.partition("@")[0], unpack(archive, where), where)
    if profile.reference != reference:
        raise ProfileError(f"{where} is damaged: its content does not match its name")
    return remember(profile)
