"""What Spark has given the run to work with, and saying so when that is nothing."""

import time
from datetime import timedelta
from typing import Any

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log

_LIMIT = "spark.xllexeme.executorWaitSeconds"
_DEFAULT_LIMIT = 3600
_SECONDS_TO_FIRST_WARNING = 20
_SECONDS_BETWEEN_WARNINGS = 300
# Executors that were granted together register within so many seconds of each other.
_SETTLING_SECONDS = 3
_MOST_SETTLING_ROUNDS = 10
_DEMANDS = (
    "spark.executor.cores",
    "spark.executor.memory",
    "spark.executor.memoryOverhead",
    "spark.executor.resource.gpu.amount",
)


def count_slots(context: Any) -> int:
    """Return how many tasks the present executors can run at once, by their cores and their GPUs."""
    spark = context._jsc.sc()
    return spark.maxNumConcurrentTasks(spark.resourceProfileManager().defaultResourceProfile())


def let_executors_settle(context: Any) -> None:
    """Wait while executors keep arriving, so that work is not cut up for the first one alone."""
    for _ in range(_MOST_SETTLING_ROUNDS):
        before = count_slots(context)
        time.sleep(_SETTLING_SECONDS)
        if count_slots(context) <= before:
            return


class Starvation:
    """Starvation is a job's time without any executor, of which Spark tells only its own log."""

    def __init__(self, context: Any) -> None:
        self._context = context
        self._limit = _wait_limit(context)
        self._start_afresh()

    def check(self) -> None:
        """Warn now and then while there is no executor, and raise a UserError once the limit has passed."""
        if count_slots(self._context):
            self._start_afresh()
            return
        waited = time.monotonic() - self._since
        if self._limit and waited > self._limit:
            raise UserError(f"{self._describe(waited)}, or raise {_LIMIT}")
        if waited > self._next_warning:
            log.warning("still waiting: %s", self._describe(waited))
            self._next_warning += _SECONDS_BETWEEN_WARNINGS

    def _start_afresh(self) -> None:
        self._since = time.monotonic()
        self._next_warning = _SECONDS_TO_FIRST_WARNING

    def _describe(self, waited: float) -> str:
        conf = self._context.getConf()
        demands = ", ".join(f"{name}={conf.get(name)}" for name in _DEMANDS if conf.contains(name))
        return (
            f"{self._context.master} has given this run no executor for {timedelta(seconds=round(waited))}. "
            f"It is busy, or no worker is large enough ({demands or 'with the defaults of Spark'}): "
            "free some resources or ask for less"
        )


def _wait_limit(context: Any) -> int:
    stated = context.getConf().get(_LIMIT, str(_DEFAULT_LIMIT))
    if not stated.isdecimal():
        raise UserError(f"{_LIMIT} must be a whole number, not {stated!r}")
    return int(stated)
