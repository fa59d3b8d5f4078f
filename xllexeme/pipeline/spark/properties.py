"""The properties with which a run starts Spark."""

import os
from collections.abc import Mapping

_DEFAULTS = {"spark.app.name": "xllexeme", "spark.ui.showConsoleProgress": "false"}
# On one machine the JVM only passes bytes along, so it is tuned to start fast and leave the cores to Python.
_JVM_OPTIONS = (
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    # It loads only Spark's own classes, and checking their bytecode takes a quarter of its start.
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
)
_ONE_MACHINE = {
    "spark.ui.enabled": "false",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.memory": "2g",
    "spark.driver.extraJavaOptions": " ".join(_JVM_OPTIONS),
}


def is_submitted() -> bool:
    """Say whether spark-submit started this process."""
    return "PYSPARK_GATEWAY_PORT" in os.environ


def all_properties(master: str | None, given: Mapping[str, str], verbose: bool) -> dict[str, str]:
    """Return the user's properties over the defaults for this master."""
    chosen = dict(given)
    if master:
        chosen["spark.master"] = master
    if not is_submitted():
        chosen.setdefault("spark.master", "local[*]")
        if chosen["spark.master"].startswith("local"):
            chosen = _ONE_MACHINE | chosen
    quiet = {} if verbose else {"spark.log.level": "OFF"}
    return _DEFAULTS | quiet | chosen
