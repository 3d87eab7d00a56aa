"""A web application on loopback."""

import mimetypes
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from glyphs.errors import RailbirdError
from railbird.web.guard import Guard

_LOOPBACK = "127.0.0.1"


def make_app(title: str) -> FastAPI:
    """It is guarded, answers a RailbirdError with its message, and has `/shared/base.css`."""
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise
    app = FastAPI(title=title, docs_url=None, redoc_url=None)  # those pages need the internet
    app.add_middleware(Guard)
    app.add_exception_handler(RailbirdError, _explain)
    app.mount("/shared", StaticFiles(directory=Path(__file__).with_name("static")))
    return app


@contextmanager
def serving(app: FastAPI, port: int) -> Iterator[str]:
    """Serve in a thread, and give the address. Port 0 is any free one."""
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        raise RailbirdError(f"cannot use port {port}: {error.strerror}") from error
    config = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=2)
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
    with listener:
        thread.start()
        try:
            yield f"http://{_LOOPBACK}:{listener.getsockname()[1]}/"
        finally:
            server.should_exit = True
            thread.join()


def _explain(_: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"error": str(error)}, 400)
