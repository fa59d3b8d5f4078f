"""Notes and progress bars, on standard error."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

log = logging.getLogger("xllexeme")
_SECONDS_BETWEEN_LOG_LINES = 30


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yield a function that takes the amount done so far."""
    # Most commands log and show no bar, and should not wait for rich.
    from rich.console import Console
    from rich.progress import Progress, ProgressColumn, TimeElapsedColumn

    console = Console(stderr=True)
    if not console.is_terminal:
        yield _logged(label, total)
        return
    columns: list[str | ProgressColumn] = [*Progress.get_default_columns(), "left", TimeElapsedColumn()]
    with Progress(*columns, console=console, speed_estimate_period=600, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=total)
        yield lambda done: bar.update(task, completed=done)
        bar.update(task, completed=total)


def _logged(label: str, total: int) -> Callable[[int], None]:
    """Return an update that logs a line now and then, for cron's mail and log files."""
    began = time.monotonic()
    logged = began

    def update(done: int) -> None:
        nonlocal logged
        now = time.monotonic()
        if 0 < done < total and now - logged > _SECONDS_BETWEEN_LOG_LINES:
            left = timedelta(seconds=round((now - began) * (total - done) / done))
            log.info("%s: %d%%, %s left", label, 100 * done // total, left)
            logged = now

    return update
