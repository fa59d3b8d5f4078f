"""Starting Spark quietly, or finding it already started."""

import os
import re
import shutil
import sys
import tempfile
import warnings
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import IO, Any

from xllexeme.common.errors import UserError, first_line
from xllexeme.pipeline.spark.shipping import ship_package

# No stage uses pandas, and under spark-submit this warning of `import pyspark` would land among the results.
warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas", FutureWarning)

_DEFAULTS = {"spark.app.name": "xllexeme", "spark.ui.showConsoleProgress": "false"}
_GPUS_FOR_TASK = "spark.task.resource.gpu.amount"
# Work is cut up by the executors that are there, so Spark is to wait its 30 s for all that were asked for.
_AWAITED_SHARE = "spark.scheduler.minRegisteredResourcesRatio"
_ONE_MACHINE = {
    "spark.ui.enabled": "false",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.memory": "2g",
    # The JVM only passes bytes along here, so it is tuned to start fast and leave the cores to Python.
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
}


def is_submitted() -> bool:
    """Say whether spark-submit started this process."""
    return "PYSPARK_GATEWAY_PORT" in os.environ


def runs_here(context: Any) -> bool:
    """Say whether the tasks run on this machine, with its packages and models."""
    return context.master.startswith("local") and not context.master.startswith("local-cluster")


@contextmanager
def spark_context(master: str | None, properties: Mapping[str, str], verbose: bool) -> Iterator[Any]:
    """Yield the active context and leave it running, or else start one for the length of the block."""
    from pyspark import SparkContext

    with ExitStack() as stack:
        context = SparkContext._active_spark_context
        if context is None:
            _check_java()
            context = _start(master, properties, verbose)
            stack.callback(context.stop)
        if runs_here(context):
            _refuse_scheduled_gpus(context)
        else:
            ship_package(context)
        yield context


def _refuse_scheduled_gpus(context: Any) -> None:
    """Stop a local run that asks Spark for GPUs, since its tasks would wait for ever."""
    if context.getConf().get(_GPUS_FOR_TASK, "0") != "0":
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

    chosen = dict(properties)
    if master:
        chosen["spark.master"] = master
    if not is_submitted():
        chosen.setdefault("spark.master", "local[*]")
        if chosen["spark.master"].startswith("local"):
            chosen = _ONE_MACHINE | chosen
            os.environ["PYSPARK_PYTHON"] = sys.executable
    quiet = {} if verbose else {"spark.log.level": "OFF"}
    everything = list((_DEFAULTS | quiet | chosen).items())
    with tempfile.TemporaryFile() as noise:
        try:
            with ExitStack() as stack:
                if not verbose:
                    stack.enter_context(_standard_error_to(noise))
                # The JVM reads its own options at launch, so they have to be set before it is there.
                conf = SparkConf().setAll(everything)
                SparkContext._ensure_initialized(conf=conf)
                # Only now can a configuration see what was given to spark-submit.
                return SparkContext(conf=SparkConf().setAll(everything).setIfMissing(_AWAITED_SHARE, "1"))
        except Exception as error:
            noise.seek(0)
            said = f"{noise.read().decode(errors='replace')}\n{error}"
            cause = re.search(r"(?:Error|Exception): (.+)", said)
            reason = cause[1] if cause else first_line(error)
            raise UserError(f"Spark did not start (it needs Java 17 or later): {reason}") from error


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
