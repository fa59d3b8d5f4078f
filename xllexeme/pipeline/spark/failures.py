"""Reporting a failed Spark task in one line."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from xllexeme.common.errors import UserError, first_line


@contextmanager
def one_line_failures() -> Iterator[None]:
    """Raise what went wrong in a task, without the stack traces that Spark wraps around it."""
    from py4j.protocol import Py4JError
    from pyspark.errors import PySparkException

    try:
        yield
    except (Py4JError, PySparkException) as error:
        raise UserError(_explain(error)) from error


def _explain(error: Exception) -> str:
    trace = str(error)
    raised = re.findall(r"^([\w.]+(?:Error|Exception)): (.*)", trace, re.MULTILINE)
    ours = [message for kind, message in raised if kind.endswith("UserError")]
    if ours:
        return ours[-1]
    if "No space left on device" in trace:
        return "the disk of the store or of Spark's temporary files is full"
    aborted = re.search(r"Job aborted due to stage failure: (.*)", trace)
    if raised:
        cause = ": ".join(raised[-1])
    elif aborted:
        cause = aborted[1]
    else:
        cause = first_line(error)
    return f"a Spark task failed (--verbose shows Spark's log): {cause}"
