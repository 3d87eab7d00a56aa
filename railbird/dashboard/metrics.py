"""The pipeline's figures, for Prometheus."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from redis import RedisError

from pipeline.messages import Sight
from pipeline.store.database import StoreError
from pipeline.streams.connection import RedisUnreachableError
from railbird.dashboard.backend import Backend
from workers.monitor.flow import flow
from workers.monitor.heartbeats import State, processes
from workers.monitor.observer import Outage
from workers.monitor.status import PipelineStatus
from workers.monitor.table_status import NO_AGENT

_ROLES = ("hub", "worker", "agent")


def exposition(backend: Backend) -> bytes:
    return generate_latest(_Figures(backend))


class _Figures(Collector):
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def collect(self) -> Iterator[Metric]:
        with suppress(StoreError):
            counts = {str(status): n for status, n in self._backend.hands.counts().items()}
            yield _gauge("hands", "Stored hands.", "status", counts)
        monitor, figures, healthy = self._backend.monitor, [], False
        if not isinstance(status := monitor.status(), Outage):
            try:
                figures, healthy = list(self._of_pipeline(status)), status.healthy
            except (RedisError, RedisUnreachableError) as error:
                monitor.failed(error)
        yield _single("redis_up", "Whether Redis answers.", bool(figures))
        yield _single("healthy", "Whether `railbird status` names no problem.", healthy)
        yield from figures

    def _of_pipeline(self, status: PipelineStatus) -> Iterator[Metric]:
        client = self._backend.redis
        yield _single("failed_jobs", "rq jobs that failed.", status.failed_jobs)
        yield _single("unstudied_hands", "Verified hands that await study.", status.unstudied or 0)
        aside = status.hands_set_aside or 0
        yield _single("hands_set_aside", "Hands that could not be stored.", aside)
        sights = _counts([*Sight, NO_AGENT], (table.sight for table in status.tables))
        yield _gauge("tables", "Watched tables.", "sight", sights)
        alive = _counts(_ROLES, (p.role for p in processes(client) if p.state is State.ALIVE))
        yield _gauge("processes", "Those that are alive.", "role", alive)

        spoiled = CounterMetricFamily(
            "railbird_frames_unread", "Frames that came to nothing.", labels=["cause"]
        )
        spoiled.add_metric(["lost"], status.losses.frames_lost)
        spoiled.add_metric(["set_aside"], status.losses.frames_set_aside)
        yield spoiled

        stages = (moving := flow(client, status)).stages
        done = CounterMetricFamily(
            "railbird_entries", "Entries that a stage has done.", labels=["stage"]
        )
        for stage in stages:
            done.add_metric([stage.stage], stage.done)
        yield done
        yield _gauge("waiting", "Entries that wait.", "stage", {s.stage: s.waiting for s in stages})
        lags = {stage.stage: stage.lag_ms / 1000 for stage in stages}
        yield _gauge("lag_seconds", "How far behind the slowest table is.", "stage", lags)
        if moving.latency_ms is not None:
            yield _single(
                "latency_seconds", "From a frame to its record.", moving.latency_ms / 1000
            )


def _counts(labels: Iterable[str], found: Iterable[str]) -> dict[str, int]:
    """With zeros, since an alert cannot fire on a series that is missing."""
    return dict.fromkeys(labels, 0) | dict(Counter(found))


def _single(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"railbird_{name}", meaning, value)


def _gauge(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"railbird_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
