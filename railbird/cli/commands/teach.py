"""`railbird teach`: mend a client's profile in the browser."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from glyphs.errors import RailbirdError
from railbird.cli.common import begin, stop_request


def teach(
    recordings: Annotated[
        list[Path],
        typer.Argument(
            metavar="VIDEO_OR_SCREENSHOTS...", help="A video, images, or a folder.", readable=False
        ),
    ],
    profile: Annotated[
        str | None, typer.Option("--profile", metavar="P", help="Open this profile, to edit it.")
    ] = None,
    minutes: Annotated[
        float, typer.Option(metavar="N", min=0.1, help="Use this much of a long video.")
    ] = 5,
    afresh: Annotated[
        bool, typer.Option("--afresh", help="Drop earlier work on these recordings.")
    ] = False,
    port: Annotated[
        int, typer.Option(metavar="P", min=0, max=65535, help="By default, any free one.")
    ] = 0,
) -> None:
    """Check and mend a client's profile, in your browser.

    A recording of three or four hands with a showdown is best.

    Example: railbird teach session.mkv
    """
    import webbrowser

    from glyphs.profile.spec import load_profile
    from railbird.cli.output import display
    from railbird.teach.app import teaching_app
    from railbird.teach.draft import load_draft
    from railbird.teach.draft_files import DraftFile
    from railbird.teach.editor import Editor
    from railbird.teach.recordings import Recordings, pick_stills
    from railbird.web.serving import serving

    begin("teach", quiet=True).make_home()
    base, source = load_profile(profile) if profile else None, Recordings(recordings, minutes)
    with display.progress("Picking frames") as meter:
        stills = pick_stills(source, meter.show)
    if not stills:
        raise RailbirdError(f"{recordings[0]} holds no frames")
    file = DraftFile(recordings, base)
    earlier = None if afresh else file.earlier()
    editor = Editor(source, stills, base, file.path, load_draft(earlier) if earlier else None)
    if earlier and file.is_in_doubt(earlier):
        print(
            f"{recordings[0]} is newer than the work on it. "
            "If it is another recording, --afresh starts again.",
            file=sys.stderr,
        )
    if left_out := len(stills) - len(editor.stills):
        print(f"Left out {left_out} of {len(stills)} pictures for their shape.", file=sys.stderr)
    with stop_request() as stop, serving(teaching_app(editor), port) as address:
        editor.update(editor.draft)  # only now that nothing can fail is earlier work replaced
        file.register(earlier)
        print(f"Open {address} to teach. Ctrl-C ends this; your work is kept.", flush=True)
        if sys.stdout.isatty():
            webbrowser.open(address)
        while not stop.wait(1):  # an endless wait would not notice Ctrl-C on Windows
            pass
        editor.interrupt.set()
