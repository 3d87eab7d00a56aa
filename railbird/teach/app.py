"""The page and its requests. Each request brings the draft, and most answers bring it back.

Each answer's `ETag` is the version of the saved draft. A request must name it in `If-Match`, so a
page that has fallen behind, or that is of other footage, changes nothing.
"""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, get_type_hints

import msgspec
from fastapi import FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.staticfiles import StaticFiles
from msgspec import Struct

from glyphs.errors import RailbirdError
from glyphs.image.geometry import bounds
from glyphs.image.png import to_png
from glyphs.profile.registry import own_profiles
from glyphs.values.readings import Way
from railbird.teach.copying import copy_to_others
from railbird.teach.draft import Draft, SeatPart, load_draft
from railbird.teach.drafts import version_of
from railbird.teach.fields import SEAT_FIELDS, TABLE_FIELDS, still_missing, title_of
from railbird.teach.lesson import Lesson
from railbird.web.serving import make_app

_GROUPS = {
    "cards": ("backs", "card", "board"),
    "button": ("marker",),
    "actions": ("label",),
    "names": ("name",),
    "amounts": ("stack", "bet", "pot", "total", "bets", "hand", "game"),
}
_MOST_LOOKS = 300


class Ask(Struct):
    draft: Draft


class Review(Ask):
    frame: int


class Copy(Ask):
    seat: int
    fields: list[SeatPart]
    mirrored: bool


class Looks(Ask):
    group: Literal["cards", "button", "actions", "names", "amounts"]


class Name(Ask):
    frame: int
    field: str
    value: str


class Moment(Ask):
    time_ms: int


class Save(Ask):
    replace: bool


def review(lesson: Lesson, ask: Review) -> object:
    readings = {field: lesson.read(ask.frame, field).value for field in lesson.boxes}
    todo = list(still_missing(lesson.draft))
    numbers = lesson.draft.seat_numbers()
    return {"numbers": numbers, "readings": readings, "todo": todo}


def propose(lesson: Lesson, ask: Ask) -> object:
    lesson.propose()
    return lesson.draft


def copy(lesson: Lesson, ask: Copy) -> object:
    draft = lesson.draft
    if not 0 <= ask.seat < len(draft.seats) or set(ask.fields) - set(draft.seats[ask.seat]):
        raise RailbirdError("that seat has no such box to copy")
    copy_to_others(draft, draft.seats[ask.seat], ask.fields, ask.mirrored)
    lesson.update(draft)
    return draft


def looks(lesson: Lesson, ask: Looks) -> object:
    return [
        {
            "field": look.field,
            "title": title_of(look.field),
            "frame": look.frame,
            "png": to_png(look.crop, effort=1),
            "value": look.reading.value,
            "count": look.count,
            "doubtful": look.is_doubtful,
            "taught": look.reading.way is Way.SHEET and not look.is_doubtful,
        }
        for look in lesson.looks(_GROUPS[ask.group])[:_MOST_LOOKS]
    ]


def name(lesson: Lesson, ask: Name) -> object:
    lesson.name(ask.frame, ask.field, ask.value)
    return lesson.draft


def trial(lesson: Lesson, ask: Ask) -> object:
    report = lesson.try_out()
    return {"report": report, "titles": {field: title_of(field) for field in lesson.boxes}}


def moment(lesson: Lesson, ask: Moment) -> object:
    return lesson.add_still(ask.time_ms)


def save(lesson: Lesson, ask: Save) -> object:
    name = lesson.draft.profile_name
    is_being_mended = lesson.base is not None and lesson.base.name == name
    if name in own_profiles() and not (ask.replace or is_being_mended):
        return {"name": name, "folder": None}
    return {"name": name, "folder": str(lesson.save())}


def teaching_app(lesson: Lesson) -> FastAPI:
    app, turn = make_app("Teach Railbird"), threading.Lock()

    def version() -> str:
        return f'"{version_of(lesson.path)}"'

    def add(action: Callable[[Lesson, Any], object]) -> None:
        def act(body: bytes, known: str | None) -> Response:
            with turn:
                if known != version():
                    return _json({"error": "this page is out of date: reload it"}, 412)
                try:
                    ask = msgspec.json.decode(body, type=get_type_hints(action)["ask"])
                    lesson.progress = 0
                    lesson.update(ask.draft)
                    result, status = action(lesson, ask), 200
                except (RailbirdError, msgspec.DecodeError, OSError) as error:
                    result, status = {"error": str(error)}, 400
                return _json(result, status, ETag=version())

        @app.post(f"/api/{action.__name__}", name=action.__name__)
        async def answer(request: Request) -> Response:
            return await run_in_threadpool(
                act, await request.body(), request.headers.get("If-Match")
            )

    for action in (review, propose, copy, looks, name, trial, moment, save):
        add(action)

    @app.get("/api/lesson")
    def opening() -> Response:
        # The file is the truth, as another `teach` may share it. Its version is taken first, so
        # that a change in between makes the page stale rather than wrongly current.
        known = version()
        return _json(
            {
                "draft": load_draft(lesson.path) or lesson.draft,
                "footage": lesson.footage.name,
                "frames": len(lesson.stills),
                "size": bounds(lesson.stills[0])[2:],
                "seatFields": SEAT_FIELDS,
                "tableFields": TABLE_FIELDS,
            },
            ETag=known,
        )

    @app.get("/api/frames/{frame}")
    def still(frame: int) -> Response:
        return Response(to_png(lesson.still(frame), effort=0), media_type="image/png")

    @app.get("/api/progress")
    def progress() -> float:
        return lesson.progress

    @app.post("/api/interrupt")
    def interrupt() -> None:
        lesson.interrupt.set()

    app.mount("/", StaticFiles(directory=Path(__file__).with_name("page"), html=True))
    return app


def _json(value: object, status: int = 200, **headers: str) -> Response:
    return Response(msgspec.json.encode(value), status, headers, "application/json")
