"""Logging for every process: readable on a terminal, JSON Lines otherwise, on standard error."""

import logging
import os
import sys
import traceback
from typing import TextIO

import structlog
from structlog.processors import JSONRenderer, TimeStamper, add_log_level, format_exc_info
from structlog.typing import EventDict, ExcInfo, Processor

from pipeline.formats.terminal import escaped
from pipeline.formats.text import printable
from workers.config.redaction import redacted
from workers.config.settings import current_settings
from workers.monitor.shipper import shipper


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

    as_json: list[Processor] = [format_exc_info, JSONRenderer()]
    rendering: list[Processor] = [TimeStamper("iso"), add_process, *as_json]
    if sys.stderr.isatty():
        renderer = structlog.dev.ConsoleRenderer(
            colors="NO_COLOR" not in os.environ,
            exception_formatter=_print_traceback,  # Rich's would show local variables
        )
        rendering = [TimeStamper("%H:%M:%S", utc=False), _make_printable, renderer]
    shared: list[Processor] = [structlog.contextvars.merge_contextvars, add_log_level]
    handler = _StandardError(level)
    for each, last in ((handler, rendering), (shipper, as_json)):
        steps = [_Formatter.remove_processors_meta, *last]
        each.setFormatter(_Formatter(foreign_pre_chain=shared, processors=steps))
    shipper.describe(role=process, pid=os.getpid())
    level = min(level, logging.INFO)  # the dashboard's log does not go quiet with a terminal
    logging.basicConfig(handlers=[handler, shipper], level=logging.WARNING, force=True)
    logging.getLogger("railbird").setLevel(level)
    structlog.configure(
        processors=[*shared, _Formatter.wrap_for_formatter],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: logging.getLogger("railbird"),
    )
    return name


def _print_traceback(file: TextIO, error: ExcInfo) -> None:
    file.write("\n" + escaped("".join(traceback.format_exception(*error))).rstrip("\n"))


def _make_printable(_: object, __: str, event: EventDict) -> EventDict:
    return {k: printable(v) if isinstance(v, str) else v for k, v in event.items() if v is not None}
