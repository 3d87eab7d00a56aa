"""Logging for every process: readable on a terminal, JSON Lines otherwise, on standard error."""

import logging
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

import structlog
from structlog.typing import EventDict, ExcInfo, Processor

from pipeline.formats.terminal import escaped
from pipeline.formats.text import printable
from pipeline.streams.connection import Client
from workers.config.redaction import redacted
from workers.config.settings import current_settings
from workers.monitor.shipper import Shipper


class _Formatter(structlog.stdlib.ProcessorFormatter):
    def format(self, record: logging.LogRecord) -> str:
        return redacted(super().format(record))


class _StandardError(logging.Handler):
    """Looks the stream up for each line, so that a progress bar can lend its own."""

    def emit(self, record: logging.LogRecord) -> None:
        try:
            sys.stderr.write(self.format(record) + "\n")
            sys.stderr.flush()
        except OSError:  # nobody is listening any more
            return


def configure_logging(process: str, default_level: str = "info") -> str:
    """Returns the level: that of the settings, or else the default."""
    name = current_settings().log_level or default_level
    level = logging.getLevelNamesMapping()[name.upper()]

    def add_process(_: object, __: str, event: EventDict) -> EventDict:
        return {**event, "process": process, "pid": os.getpid()}

    rendering: list[Processor]
    if sys.stderr.isatty():
        stamp = structlog.processors.TimeStamper("%H:%M:%S", utc=False)
        renderer = structlog.dev.ConsoleRenderer(
            colors="NO_COLOR" not in os.environ,
            exception_formatter=_print_traceback,  # Rich's would show local variables
        )
        rendering = [stamp, _make_printable, renderer]
    else:
        stamp = structlog.processors.TimeStamper("iso")
        exceptions = structlog.processors.format_exc_info
        rendering = [stamp, add_process, exceptions, structlog.processors.JSONRenderer()]
    shared: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
    ]
    formatter = _Formatter
    handler = _StandardError()
    handler.setFormatter(
        formatter(
            foreign_pre_chain=shared, processors=[formatter.remove_processors_meta, *rendering]
        )
    )
    handler.setLevel(level)
    shipper = Shipper(process)
    as_json: list[Processor] = [
        structlog.processors.format_exc_info,
        structlog.processors.JSONRenderer(),
    ]
    shipper.setFormatter(
        formatter(foreign_pre_chain=shared, processors=[formatter.remove_processors_meta, *as_json])
    )
    level = min(level, logging.INFO)  # the dashboard's log does not go quiet with a terminal
    logging.basicConfig(handlers=[handler, shipper], level=logging.WARNING, force=True)
    logging.getLogger("railbird").setLevel(level)
    structlog.configure(
        processors=[*shared, formatter.wrap_for_formatter],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: logging.getLogger("railbird"),
    )
    return name


def ship_logs(client: Client, name: str | None = None, agent: str | None = None) -> None:
    """From now on, send this process's events and heartbeats to Redis too."""
    if shipper := _shipper():
        shipper.start(client, name, agent)


def describe_process(**facts: Any) -> None:
    """Set fields of the `Process` that the heartbeats carry."""
    if shipper := _shipper():
        shipper.describe(**facts)


@contextmanager
def missed_if_it_fails() -> Iterator[None]:
    """After an error in here, the end of this process is reported as a failure."""
    try:
        yield
    except Exception:
        if shipper := _shipper():
            shipper.has_failed = True
        raise


def finish_shipping() -> None:
    if shipper := _shipper():
        shipper.finish()


def _shipper() -> Shipper | None:
    return next((h for h in logging.getLogger().handlers if isinstance(h, Shipper)), None)


def _print_traceback(file: TextIO, error: ExcInfo) -> None:
    file.write("\n" + escaped("".join(traceback.format_exception(*error))).rstrip("\n"))


def _make_printable(_: object, __: str, event: EventDict) -> EventDict:
    return {k: printable(v) if isinstance(v, str) else v for k, v in event.items() if v is not None}
