"""Routes for other programs to watch Railbird by: a health check, and figures for Prometheus."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from fastapi import Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from redis import RedisError

from pipeline.messages import Sight
from pipeline.store.database import StoreError
from pipeline.streams.connection import Client, RedisUnreachableError
from railbird.dashboard.backend import AppBackend, Backend
from railbird.dashboard.health import summary
from railbird.dashboard.routing import Router
from workers.monitor.flow import flow
from workers.monitor.heartbeats import State, processes
from workers.monitor.observer import Outage
from workers.monitor.status import PipelineStatus
from workers.monitor.table_status import NO_AGENT

router = Router()
_ROLES = ("hub", "worker", "agent")


@router.get("/healthz", response_class=JSONResponse)
def healthz(backend: AppBackend) -> JSONResponse:
    """503, with the problems, while there is trouble."""
    if not (now := summary(backend)).healthy:
        return JSONResponse({"healthy": False, "problems": now.problems}, 503)
    return JSONResponse({"healthy": True})


@router.get("/metrics", response_class=Response)
def metrics(backend: AppBackend) -> Response:
    """For Prometheus."""
    return Response(generate_latest(_Metrics(backend)), media_type=CONTENT_TYPE_LATEST)


@dataclass
class _Metrics(Collector):
    backend: Backend

    def collect(self) -> Iterator[Metric]:
        with suppress(StoreError):
            counts = {str(status): n for status, n in self.backend.hands.counts().items()}
            yield _by("status", "hands", "Stored hands.", counts)
        monitor, figures, healthy = self.backend.monitor, [], False
        if not isinstance(status := monitor.status(), Outage):
            try:
                figures, healthy = list(_of_pipeline(monitor.client, status)), status.healthy
            except (RedisError, RedisUnreachableError) as error:
                monitor.failed(error)
        yield _single("redis_up", "Whether Redis answers.", bool(figures))
        yield _single("healthy", "Whether `railbird status` names no problem.", healthy)
        yield from figures


def _of_pipeline(client: Client, status: PipelineStatus) -> Iterator[Metric]:
    yield _single("failed_jobs", "rq jobs that failed.", status.failed_jobs)
    yield _single("unstudied_hands", "Verified hands that await study.", status.unstudied or 0)
    yield _single("hands_set_aside", "Hands that could not be stored.", status.hands_set_aside or 0)
    sights = _counts([*Sight, NO_AGENT], (table.sight for table in status.tables))
    yield _by("sight", "tables", "Watched tables.", sights)
    alive = _counts(_ROLES, (p.role for p in processes(client) if p.state is State.ALIVE))
    yield _by("role", "processes", "Those that are alive.", alive)
    unread = {"lost": status.losses.frames_lost, "set_aside": status.losses.frames_set_aside}
    yield _by("cause", "frames_unread_total", "Frames that came to nothing.", unread)
    stages = (moving := flow(client, status)).stages
    done = {stage.stage: stage.done for stage in stages}
    yield _by("stage", "entries_total", "Entries that a stage has done.", done)
    yield _by("stage", "waiting", "Entries that wait.", {s.stage: s.waiting for s in stages})
    lags = {stage.stage: stage.lag_ms / 1000 for stage in stages}
    yield _by("stage", "lag_seconds", "How far behind the slowest table is.", lags)
    if moving.latency_ms is not None:
        yield _single("latency_seconds", "From a frame to its record.", moving.latency_ms / 1000)


def _counts(labels: Iterable[str], found: Iterable[str]) -> dict[str, int]:
    """With zeros, since an alert cannot fire on a series that is missing."""
    return dict.fromkeys(labels, 0) | dict(Counter(found))


def _single(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"railbird_{name}", meaning, value)


def _by(label: str, name: str, meaning: str, values: Mapping[str, float]) -> Metric:
    kind = CounterMetricFamily if name.endswith("_total") else GaugeMetricFamily
    family = kind(f"railbird_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
