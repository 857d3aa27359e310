"""What Prometheus is told. No label names a server, a channel or a player."""

from collections.abc import Iterator

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Histogram,
    ProcessCollector,
    generate_latest,
)
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from bot.app import backups
from bot.metering.account import Account, Bill
from bot.play.stage import Stage
from bot.settings.home import Home

_BUCKETS = (0.1, 0.5, 1, 2, 5, 10, 20, 60, 180)
_USAGE = {  # By the field of a bill.
    "calls": ("calls", "Calls of a model."),
    "failed": ("failures", "Calls that failed."),
    "input": ("input_tokens", "Tokens sent, cached ones included."),
    "cached": ("cached_tokens", "Tokens that the provider had cached."),
    "cache_written": ("cache_written_tokens", "Tokens that the provider wrote to its cache."),
    "output": ("output_tokens", "Tokens written."),
    "money": ("cost", "Money spent, at the configured prices."),
}


class Metrics(Collector):
    def __init__(self, home: Home, stage: Stage) -> None:
        self._home = home
        self._stage = stage
        self._up: dict[str, bool] = {}
        self._registry = registry = CollectorRegistry()
        registry.register(self)
        ProcessCollector(registry=registry)
        work = Histogram(
            "talekeep_work_seconds",
            "Time to write a turn, or to send a message.",
            ("kind", "outcome"),
            buckets=_BUCKETS,
            registry=registry,
        )
        stage.workers.on_work = lambda kind, outcome, took: work.labels(kind, outcome).observe(took)
        self._used = {
            field: Counter(f"talekeep_model_{name}", about, ("model", "purpose"), registry=registry)
            for field, (name, about) in _USAGE.items()
        }
        stage.services.meter.observers.append(self._count)

    def _count(self, account: Account, model: str, bill: Bill) -> None:
        for field, counter in self._used.items():
            counter.labels(model, account.purpose).inc(getattr(bill, field))

    def page(self, up: dict[str, bool]) -> bytes:
        self._up = up
        return generate_latest(self._registry)

    def collect(self) -> Iterator[Metric]:
        up = GaugeMetricFamily("talekeep_up", "Whether a part is connected.", labels=["part"])
        for part, connected in self._up.items():
            up.add_metric([part], connected)
        yield up
        workers, database = self._stage.workers, self._stage.services.database
        yield GaugeMetricFamily("talekeep_channels_writing", "Turns under way.", workers.writing)
        yield GaugeMetricFamily(
            "talekeep_messages_unsent", "Messages in line.", workers.senders.unsent
        )
        queued = sum(gate.waiting for gate in self._stage.services.meter.gates.values())
        yield GaugeMetricFamily("talekeep_model_queue", "Calls waiting for their turn.", queued)
        yield CounterMetricFamily(
            "talekeep_database_failures", "Transactions that were refused.", database.failures
        )
        yield GaugeMetricFamily(
            "talekeep_last_backup_timestamp_seconds",
            "When the newest scheduled backup was made.",
            sum(path.stat().st_mtime for path in backups.scheduled(self._home)[-1:]),
        )
