"""`railbird glyphs`: what has been learned of each client's fonts and cards, and undoing it."""

from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from unicodedata import normalize

import typer

from glyphs.errors import RailbirdError
from pipeline.formats.local_time import period, with_offset
from pipeline.formats.text import printable
from railbird.cli.common import Json, plural, print_json_lines

if TYPE_CHECKING:
    from pipeline.learning.glyph_store import GlyphStore

app = typer.Typer(
    rich_markup_mode=None,
)

Only = Annotated[str | None, typer.Option("--profile", metavar="P", help="Only this profile.")]


@app.callback(invoke_without_command=True)
def show(context: typer.Context, profile: Only = None, as_json: Json = False) -> None:
    """List the learned glyphs and cards, or undo learning.

    Example: railbird glyphs --profile pokerstars
    """
    if context.invoked_subcommand:
        if profile:
            raise RailbirdError(f"put --profile after `{context.invoked_subcommand}`")
        return
    library = _library()
    names = _chosen(library, profile)
    if as_json:
        print_json_lines(row for name in names for row in _rows(library, name))
        return
    for name in names:
        _describe(library, name)
    if not names:
        print("Nothing has been learned yet. Fonts are learned as tables are read.")
    if not library.is_learning:
        print("Learning is off; `railbird glyphs on` resumes it.")


@app.command()
def forget(
    last: Annotated[bool, typer.Option("--last", help="The last batch that added any.")] = False,
    since: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="All since, in local time: '2026-01-08 14:30'."),
    ] = None,
    character: Annotated[
        str | None, typer.Option(metavar="C", help="One character, or a card such as Td.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Everything.")] = False,
    profile: Only = None,
) -> None:
    """Undo learning. Running workers follow within a second.

    Example: railbird glyphs forget --character 8 --profile pokerstars
    """
    from glyphs.learning.fonts.typeface import Origin

    if [last, since is not None, bool(character), everything].count(True) != 1:
        raise RailbirdError("say what to forget: one of --last, --since, --character and --all")
    library = _library()
    names, start = (
        _chosen(library, profile),
        Origin(time=0 if since is None else period(since)[0] // 1000),
    )
    if everything:
        for name in names:
            library.remove(name)
        print(
            f"Forgot everything of {printable(', '.join(names))}."
            if names
            else "Nothing to forget."
        )
        return
    if last:
        latest = [(known.origin, n) for n in names for known in library.read(n).sheets().entries()]
        start, name = max(latest, key=lambda pair: pair[0][::-1], default=(start, ""))
        names = [name] if name else []
    told = False
    for name in names:
        with library.editing(name) as notebook:
            before = notebook.sheets().known()
            notebook.forget(start, character and normalize("NFC", character))
            if gone := before - notebook.sheets().known():
                print(printable(f"Forgot of {name}: {' '.join(sorted(gone))}"))
                told = True
    if not told:
        print("Nothing to forget.")


@app.command()
def off() -> None:
    """Stop learning. What has been learned stays in use.

    Example: railbird glyphs off
    """
    _library().set_learning(False)
    print("Learning is off.")


@app.command()
def on() -> None:
    """Learn again.

    Example: railbird glyphs on
    """
    _library().set_learning(True)
    print("Learning is on.")


def _library() -> "GlyphStore":
    from glyphs.home import railbird_home
    from pipeline.learning.glyph_store import GlyphStore

    return GlyphStore(railbird_home())


def _chosen(library: "GlyphStore", profile: str | None) -> list[str]:
    from glyphs.profile.registry import name_of

    names = library.profiles()
    if profile is not None and (name := name_of(Path(profile))) not in names:
        others = f", only of {', '.join(names)}" if names else ""
        raise RailbirdError(f"nothing has been learned of {profile!r}{others}")
    return names if profile is None else [name]


def _rows(library: "GlyphStore", name: str) -> Iterator[dict[str, object]]:
    for sheet, text, evidence, origin in library.read(name).sheets().entries():
        yield {
            "profile": name,
            "sheet": sheet,
            "text": text,
            "evidence": evidence,
            "batch": origin.batch,
            "learned": datetime.fromtimestamp(origin.time, UTC),
        }


def _describe(library: "GlyphStore", name: str) -> None:
    entries = list(library.read(name).sheets().entries())
    print(printable(f"{name}  ({library.picture_path(name)})" if entries else name))
    for sheet, group in groupby(entries, lambda entry: entry.sheet):
        known = list(group)
        counts = [entry.evidence for entry in known]
        latest = datetime.fromtimestamp(max(entry.origin.time for entry in known), UTC)
        print(
            f"  {printable(sheet)}: {plural(len(known), 'picture')}, "
            f"seen {min(counts)} to {max(counts)} times; the latest learned {with_offset(latest)}"
        )
        texts = sorted({entry.text for entry in known})
        print(f"    {printable((' ' if len(texts[0]) > 1 else '').join(texts))}")
    if not entries:
        print("  Nothing agrees often enough yet.")
