"""Following the progress of encoding. Spark hears from a task only at its end, so tasks write small files."""

import time
from contextlib import suppress
from datetime import timedelta
from uuid import uuid4

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.encoder.estimate import Estimate
from xllexeme.store.folder import Folder

_REPORTS = "progress"
_SECONDS_BETWEEN_REPORTS = 2
_SLOW_SECONDS = 2 * 3600


def warn_if_slow(device: str, seconds: float) -> None:
    """Name the ways to encode less, if encoding is expected to take hours on a CPU."""
    if device == "cpu" and seconds > _SLOW_SECONDS:
        log.warning(
            "this is hours on a CPU: --model small, --screen small, --top 50 or a smaller --sample "
            "take far less"
        )


class Reporter:
    """A reporter keeps the file in which one task says how many of its `total` usages are done."""

    def __init__(self, folder: Folder, name: str, total: int, estimate: Estimate | None) -> None:
        self._folder = folder
        self._name = name
        self._total = total
        self._estimate = estimate
        self._done = 0
        self._began = time.monotonic()
        self._reported = self._began

    def advance(self, usages: int) -> None:
        """Count more usages as done. With none, write the report at once."""
        self._done += usages
        if usages and time.monotonic() - self._reported <= _SECONDS_BETWEEN_REPORTS:
            return
        report: dict[str, object] = {"done": self._done, "total": self._total}
        if self._estimate:
            report["estimate"] = self._estimate
        self._folder.write_json(self._name, report)
        self._reported = time.monotonic()

    def share_per_second(self) -> float:
        """Return the pace so far, as a share of the task."""
        return self._done / self._total / (time.monotonic() - self._began + 1e-9)


class Watch:
    """A watch reads the reports whose names have its `prefix`, and prints the first estimate among them."""

    def __init__(self, folder: Folder, usages: int, tasks_at_once: int) -> None:
        self.prefix = f"{_REPORTS}/{uuid4().hex}"
        self._folder = folder
        self._usages = usages
        self._tasks_at_once = tasks_at_once
        self._done: dict[str, int] = {}
        self._stamps: dict[str, object] = {}
        self._has_announced = False

    def share_done(self) -> float:
        """Read the reports that are new, and return the share of all usages that is encoded."""
        for entry in self._folder.entries(_REPORTS):
            name = f"{_REPORTS}/{entry.base_name}"
            is_ours = name.startswith(self.prefix) and entry.extension == "json"
            if is_ours and self._stamps.get(name) != entry.mtime_ns:
                # A report may be replaced while it is read; the next look gets it.
                with suppress(OSError, UserError):
                    self._read(name)
                    self._stamps[name] = entry.mtime_ns
        return min(sum(self._done.values()) / self._usages, 1)

    def delete_reports(self) -> None:
        """Delete every report, with those that an interrupted run has left."""
        for entry in self._folder.entries(_REPORTS):
            self._folder.delete(f"{_REPORTS}/{entry.base_name}")

    def _read(self, name: str) -> None:
        report = self._folder.read_json(name)
        self._done[name] = report["done"]
        if "estimate" in report and not self._has_announced:
            self._has_announced = True
            self._announce(Estimate(*report["estimate"]), scale=self._usages / report["total"])

    def _announce(self, of_one_task: Estimate, scale: float) -> None:
        seconds = of_one_task.seconds * scale / self._tasks_at_once
        log.info(
            "expect about %s tokens, %s MB of vectors and %s on %s",
            f"{of_one_task.tokens * scale:,.0f}",
            f"{of_one_task.size * scale / 1e6:,.0f}",
            timedelta(seconds=round(seconds)),
            of_one_task.device,
        )
        warn_if_slow(of_one_task.device, seconds)
