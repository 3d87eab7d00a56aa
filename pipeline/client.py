"""Choosing profiles, and what one means to the reducer."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import msgspec

from glyphs.errors import ProfileError, RailbirdError
from glyphs.locate import locator
from glyphs.profile import Profile, load_profile, shipped_profiles
from glyphs.reader import table_reader
from pipeline.poker.rules import HouseRules
from pipeline.reducer.display import Display
from pipeline.reducer.scribe import Scribe
from pipeline.streams.messages import TableInfo

T = TypeVar("T")


def customs(profile: Profile) -> tuple[HouseRules, Display]:
    return _section(profile, "rules", HouseRules), _section(profile, "display", Display)


def _section(profile: Profile, key: str, kind: type[T]) -> T:
    try:
        return msgspec.convert(getattr(profile.spec, key), kind)
    except msgspec.ValidationError as error:
        raise ProfileError(f"{profile.folder / 'profile.toml'}: in `{key}`: {error}") from error


def scribe_for(table: TableInfo) -> Scribe:
    profile = load_profile(table.profile)
    spec, (rules, display) = profile.spec, customs(profile)
    return Scribe(spec.site, table.name, table.tags, rules, spec.own_seat, display)


def choose_profiles(reference: str | None) -> list[Profile]:
    """The named profile, checked whole so that no worker trips over it; or every shipped one."""
    if reference is None:
        return [load_profile(name) for name in shipped_profiles()]
    profile = load_profile(reference)
    customs(profile)
    locator(profile)
    table_reader(profile)
    return [profile]


def no_table_error(path: Path, profiles: Sequence[Profile]) -> RailbirdError:
    known = ", ".join(profile.reference for profile in profiles)
    return RailbirdError(
        f"no poker table was found in {path} (profiles tried: {known}); "
        "all of a table's seats must be in view, at the size the client draws them"
    )
