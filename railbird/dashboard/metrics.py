"""The pipeline's figures, for Prometheus."""

from collections import Counter
from collections.abc import Iterator, Mapping

from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from railbird.dashboard.backend import Backend
from workers.flow import flow
from workers.presence import SILENT_SECONDS, processes


def exposition(backend: Backend) -> bytes:
    return generate_latest(_Figures(backend))


class _Figures(Collector):
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def collect(self) -> Iterator[Metric]:
        counts = {str(status): count for status, count in self._backend.hands.counts().items()}
        yield _gauge("hands", "Stored hands.", "status", counts)
        status = self._backend.status()
        yield _single("redis_up", "Whether Redis answers.", not isinstance(status, str))
        if isinstance(status, str):
            return
        client = self._backend.redis
        yield _single("healthy", "Whether `railbird status` names no problem.", status.healthy)
        yield _single("failed_jobs", "rq jobs that failed.", status.failed_jobs)
        yield _single("unstudied_hands", "Verified hands that await study.", status.unstudied or 0)
        yield _gauge("tables", "Watched tables.", "sight", Counter(t.sight for t in status.tables))
        alive = Counter(p.role for p in processes(client) if p.silent_seconds < SILENT_SECONDS)
        yield _gauge("processes", "Those with a recent sign of life.", "role", alive)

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


def _single(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"railbird_{name}", meaning, value)


def _gauge(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"railbird_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
