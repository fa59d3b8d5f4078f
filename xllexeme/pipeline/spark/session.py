"""Starting Spark quietly, or finding it already started."""

import os
import re
import shutil
import sys
import tempfile
import warnings
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from threading import Thread
from typing import IO, Any

from xllexeme.common.errors import UserError, first_line
from xllexeme.pipeline.spark.head_start import launched_gateway
from xllexeme.pipeline.spark.properties import all_properties, is_submitted
from xllexeme.pipeline.spark.shipping import ship_package

# No stage uses pandas, and under spark-submit this warning of `import pyspark` would land among the results.
warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas", FutureWarning)

_DAEMON = "spark.python.daemon.module"
_GPUS_FOR_TASK = "spark.task.resource.gpu.amount"
# Work is cut up by the executors that are there, so Spark is to wait its 30 s for all that were asked for.
_AWAITED_SHARE = "spark.scheduler.minRegisteredResourcesRatio"


def runs_here(context: Any) -> bool:
    """Say whether the tasks run on this machine, with its packages and models."""
    return _is_one_process(context.master)


def _is_one_process(master: str) -> bool:
    return master.startswith("local") and not master.startswith("local-cluster")


@contextmanager
def spark_context(master: str | None, properties: Mapping[str, str], verbose: bool) -> Iterator[Any]:
    """Yield the active context and leave it running, or else start one for the length of the block."""
    from pyspark import SparkContext

    with ExitStack() as stack:
        context = SparkContext._active_spark_context
        if context is None:
            _check_java()
            context = _start(master, properties, verbose)
            stack.callback(_stop, context)
        if runs_here(context):
            _refuse_scheduled_gpus(context)
        else:
            ship_package(context)
        yield context


def schedules_gpus(context: Any) -> bool:
    """Say whether Spark is to give each task a GPU."""
    return context.getConf().get(_GPUS_FOR_TASK, "0") != "0"


def _refuse_scheduled_gpus(context: Any) -> None:
    """Stop a local run that asks Spark for GPUs, since its tasks would wait for ever."""
    if schedules_gpus(context):
        raise UserError(f"{_GPUS_FOR_TASK} is for clusters: remove it, and this machine's GPUs are found")


def _check_java() -> None:
    home = os.environ.get("JAVA_HOME")
    search_path = os.path.join(home, "bin") if home else None
    if not (is_submitted() or shutil.which("java", path=search_path)):
        place = f"in JAVA_HOME ({home})" if home else "on the PATH"
        raise UserError(
            f"Spark needs Java 17 or later, and there is none {place}: install it, such as OpenJDK 17"
        )


def _start(master: str | None, properties: Mapping[str, str], verbose: bool) -> Any:
    from pyspark import SparkConf, SparkContext

    chosen = all_properties(master, properties, verbose)
    if not is_submitted() and chosen["spark.master"].startswith("local"):
        os.environ["PYSPARK_PYTHON"] = sys.executable
    everything = list(chosen.items())
    with tempfile.TemporaryFile() as noise:
        try:
            with ExitStack() as stack:
                if not verbose:
                    stack.enter_context(_standard_error_to(noise))
                # The JVM reads its own options at launch, so they have to be set before it is there.
                conf = SparkConf().setAll(everything)
                SparkContext._ensure_initialized(gateway=launched_gateway(), conf=conf)
                # Only now can a configuration see what was given to spark-submit.
                conf = SparkConf().setAll(everything).setIfMissing(_AWAITED_SHARE, "1")
                # Elsewhere this package may arrive only after the daemon has started.
                if not is_submitted() and _is_one_process(chosen["spark.master"]):
                    conf.setIfMissing(_DAEMON, "xllexeme.pipeline.spark.daemon")
                return SparkContext(conf=conf)
        except Exception as error:
            noise.seek(0)
            said = f"{noise.read().decode(errors='replace')}\n{error}"
            cause = re.search(r"(?:Error|Exception): (.+)", said)
            reason = cause[1] if cause else first_line(error)
            raise UserError(f"Spark did not start (it needs Java 17 or later): {reason}") from error


def _stop(context: Any) -> None:
    """Stop a context without waiting for its server of accumulators, which looks up twice a second."""
    server = context._accumulatorServer
    context._accumulatorServer = None
    context.stop()
    if server:
        Thread(target=server.shutdown, daemon=True).start()


@contextmanager
def _standard_error_to(file: IO[bytes]) -> Iterator[None]:
    """Send standard error to a file. A JVM that is launched meanwhile keeps writing there."""
    sys.stderr.flush()
    kept = os.dup(2)
    os.dup2(file.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
