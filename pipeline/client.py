"""Choosing profiles, and what one means to the reducer."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from glyphs.errors import ProfileError, RailbirdError
from glyphs.locate import locator
from glyphs.profile import Profile, load_profile, shipped_profiles
from glyphs.reader import table_reader
from pipeline.poker.rules import HouseRules
from pipeline.reducer.scribe import Scribe
from pipeline.streams.messages import TableInfo


def house_rules(profile: Profile) -> HouseRules:
    try:
        return msgspec.convert(profile.spec.rules, HouseRules)
    except msgspec.ValidationError as error:
        raise ProfileError(f"{profile.folder / 'profile.toml'}: in `rules`: {error}") from error


def scribe_for(table: TableInfo) -> Scribe:
    profile = load_profile(table.profile)
    spec = profile.spec
    return Scribe(spec.site, table.name, table.tags, house_rules(profile), spec.own_seat)


def choose_profiles(reference: str | None) -> list[Profile]:
    """The named profile, checked whole so that no worker trips over it; or every shipped one."""
    if reference is None:
        return [load_profile(name) for name in shipped_profiles()]
    profile = load_profile(reference)
    house_rules(profile)
    locator(profile)
    table_reader(profile)
    return [profile]


def no_table_error(path: Path, profiles: Sequence[Profile]) -> RailbirdError:
    known = ", ".join(profile.reference for profile in profiles)
    return RailbirdError(
        f"no poker table was found in {path} (profiles tried: {known}); "
        "all of a table's seats must be in view, at the size the client draws them"
    )
