"""An rq worker that stays in one process, so glyph sheets and pictures stay loaded."""

import os
import signal
import sys
import threading
import time
from typing import Any

import structlog
from rq import Queue, SimpleWorker
from rq.serializers import JSONSerializer

from glyphs.errors import RailbirdError
from pipeline.streams import keys
from pipeline.streams.connection import Client
from workers import rebuild, study
from workers.hub_store import hub_store
from workers.logs import configure_logging, ship_logs
from workers.settings import Settings
from workers.stages import Stage

log = structlog.get_logger()

_SIGN_OF_LIFE_SECONDS = 30
_STOP_SECONDS = 5
_STUDY_NICENESS = 10


class Worker(SimpleWorker):
    pubsub_thread: Any

    def subscribe(self) -> None:
        """As rq does it, but with a short poll: its own can hold up a shutdown for a minute."""
        self.pubsub = self.connection.pubsub()
        self.pubsub.subscribe(**{self.pubsub_channel_name: self.handle_payload})
        self.pubsub_thread = self.pubsub.run_in_thread(
            sleep_time=0.2, daemon=True, exception_handler=self._pubsub_exception_handler
        )


def work(client: Client, only: str | None = None) -> None:
    """Serve jobs until a signal says to stop: those that read tables, or `only` one queue's."""
    ship_logs(client)
    if not client.exists(keys.HUB):
        log.warning("waiting for a hub: run `railbird up` with this Redis")
        while not client.exists(keys.HUB):
            time.sleep(0.2)
    stages = [only] if only else [Stage.ANALYTICS, Stage.REDUCE, Stage.OCR, rebuild.QUEUE]
    if only == study.QUEUE and hasattr(os, "nice"):
        os.nice(_STUDY_NICENESS)
    if only != Stage.LEARN and hub_store(client) is None:
        if only:
            raise RailbirdError("the hub's store is out of reach, so there is nothing to study")
        stages = [Stage.REDUCE, Stage.OCR]
        log.info("the hub's store is out of reach, so this worker takes no analytics jobs")
    client.connection_pool.disconnect()  # rq lengthens the timeout of new connections only
    queues = [Queue(stage, connection=client, serializer=JSONSerializer) for stage in stages]
    worker = Worker(
        queues, connection=client, serializer=JSONSerializer, worker_ttl=_SIGN_OF_LIFE_SECONDS
    )
    log.info("worker ready", queues=" ".join(stages))
    worker.work(logging_level="WARNING")


def _stop_with_parent() -> None:
    """The supervisor holds the other end of standard input, however it ends."""
    while os.read(sys.stdin.fileno(), 1):
        pass
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(_STOP_SECONDS)
    os._exit(1)


def main() -> None:
    """The supervisor's child."""
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    configure_logging("worker")
    try:
        work(Settings.from_environment().connect(), *sys.argv[1:])
    except RailbirdError as error:
        log.error("worker cannot start", cause=str(error))
        sys.exit(1)


if __name__ == "__main__":
    main()
