"""The hub's HTTP port: `GET /healthz`."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import msgspec
import redis

from glyphs.errors import RailbirdError
from workers.status import PipelineStatus

DEFAULT_PORT = 8787


@contextmanager
def serving_health(port: int | None, status: Callable[[], PipelineStatus]) -> Iterator[str]:
    """Serve on loopback, and yield the address. With no port given, any free one will do."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if self.path.partition("?")[0] != "/healthz":
                self.send_error(HTTPStatus.NOT_FOUND)
                return
            try:
                code, healthy = HTTPStatus.OK, status().healthy
            except redis.RedisError:
                code, healthy = HTTPStatus.SERVICE_UNAVAILABLE, False
            body = msgspec.json.encode({"healthy": healthy})
            self.send_response(code)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object, **__: object) -> None:
            """A probe every few seconds would drown the log."""

    try:
        server = ThreadingHTTPServer(("127.0.0.1", DEFAULT_PORT if port is None else port), Handler)
    except OSError as error:
        if port is not None:
            raise RailbirdError(f"cannot listen on port {port}: {error.strerror}") from error
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    with server:
        threading.Thread(target=server.serve_forever, args=[0.1], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/healthz"
        finally:
            server.shutdown()
