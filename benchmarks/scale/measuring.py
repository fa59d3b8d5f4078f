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
# Finding a process's descendants is slower, so it is done only at some looks.
_LOOKS_BETWEEN_SEARCHES = 25


class CommandFailedError(Exception):
    """A measured command has ended with an error."""


class Measured(NamedTuple):
    """A measured command has its JSON as `result`, and its messages as `log`."""

    figures: dict
    result: object
    log: str


class _Watcher(threading.Thread):
    """A watcher samples a tree of processes, so it misses a descendant's last half second."""

    def __init__(self, pid):
        super().__init__(daemon=True)
        self.stopped = threading.Event()
        self.cpu_seconds = {}
        self.megabytes = {"driver_mb": 0, "jvm_mb": 0, "worker_mb": 0}
        self._driver = psutil.Process(pid)

    def run(self):
        looks = 0
        while not self.stopped.wait(_SECONDS_BETWEEN_LOOKS):
            looks += 1
            with suppress(psutil.Error):
                self._look_at(self._driver)
                if looks % _LOOKS_BETWEEN_SEARCHES == 0:
                    for process in self._driver.children(recursive=True):
                        self._look_at(process)

    def _look_at(self, process):
        with suppress(psutil.Error, OSError):
            times = process.cpu_times()
            self.cpu_seconds[process] = times.user + times.system
            status = Path(f"/proc/{process.pid}/status").read_text()
            if peak := re.search(r"VmHWM:\s*(\d+)", status):
                role = self._role(process)
                self.megabytes[role] = max(self.megabytes[role], int(peak[1]) * 1024 // 10**6)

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
