"""Running a command, and watching the time and memory of all its processes."""

import json
import re
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

_SECONDS_BETWEEN_LOOKS = 0.02
# Descendants are looked at less often, and searched for less often still, since that takes time from them.
_LOOKS_BETWEEN_VISITS = 5
_LOOKS_BETWEEN_SEARCHES = 25


class CommandFailedError(Exception):
    """A measured command has ended with an error."""


class Measured(NamedTuple):
    """A measured command has its JSON as `result`, and its messages as `log`."""

    figures: dict
    result: object
    log: str


class _Watcher(threading.Thread):
    """A watcher samples a tree of processes, so it may miss one that lives under half a second.

    A worker's private memory leaves out the files that it has mapped, which all workers share.
    """

    def __init__(self, pid):
        super().__init__(daemon=True)
        self.stopped = threading.Event()
        self.cpu_seconds = {}
        self.megabytes = {"driver_mb": 0, "jvm_mb": 0, "worker_mb": 0, "worker_private_mb": 0}
        self._driver = psutil.Process(pid)

    def run(self):
        looks = 0
        descendants = []
        while not self.stopped.wait(_SECONDS_BETWEEN_LOOKS):
            looks += 1
            self._look_at(self._driver)
            if looks % _LOOKS_BETWEEN_SEARCHES == 0:
                with suppress(psutil.Error):
                    descendants = self._driver.children(recursive=True)
            if looks % _LOOKS_BETWEEN_VISITS == 0:
                for process in descendants:
                    self._look_at(process)

    def _look_at(self, process):
        with suppress(psutil.Error, OSError):
            times = process.cpu_times()
            self.cpu_seconds[process] = times.user + times.system
            status = Path(f"/proc/{process.pid}/status").read_text()
            role = self._role(process)
            self._keep_highest(role, "VmHWM", status)
            if role == "worker_mb":
                self._keep_highest("worker_private_mb", "RssAnon", status)

    def _keep_highest(self, figure, field, status):
        if kilobytes := re.search(rf"{field}:\s*(\d+)", status):
            self.megabytes[figure] = max(self.megabytes[figure], int(kilobytes[1]) * 1024 // 10**6)

    def _role(self, process):
        if process is self._driver:
            return "driver_mb"
        # A child that the JVM is just starting shows the JVM's memory, under the name of a thread.
        return "jvm_mb" if Path(process.exe()).name == "java" else "worker_mb"


def measure(log, *command, parses=True):
    """Run a command that prints JSON. Its messages go to the file `log`, each after its second."""
    with tempfile.TemporaryFile() as output, log.open("w", buffering=1) as messages:
        began = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=subprocess.PIPE, text=True)
        watcher = _Watcher(process.pid)
        watcher.start()
        copier = threading.Thread(target=_copy_lines, args=(process.stderr, messages, began), daemon=True)
        copier.start()
        process.wait()
        seconds = time.perf_counter() - began
        watcher.stopped.set()
        watcher.join()
        # The pipe stays open until the JVM has gone, which keeps that out of the next measurement.
        copier.join(timeout=30)
        if process.returncode:
            raise CommandFailedError(f"status {process.returncode}, see {log}:\n{log.read_text()[-2000:]}")
        output.seek(0)
        result = json.load(output) if parses else None
    figures = {"seconds": seconds, "cpu_seconds": sum(watcher.cpu_seconds.values())} | watcher.megabytes
    return Measured(figures, result, log.read_text())


def xllexeme(log, *arguments, parses=True):
    """Measure one of this package's commands."""
    return measure(log, "xllexeme", *arguments, "--format", "json", parses=parses)


def _copy_lines(lines, file, began):
    for line in lines:
        file.write(f"{time.perf_counter() - began:7.1f} {line}")
