"""Launching the JVM of a command that is sure to need it, while Python imports the stages and lists files."""

import subprocess
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from xllexeme.pipeline.spark.properties import all_properties, is_submitted
from xllexeme.settings import read_config

_launches: list[Future[Any]] = []


def launch_meanwhile(master: str | None, config: str | None, verbose: bool) -> None:
    """Launch the JVM in the background, as a run with these options would. It ends with this process."""
    from pyspark import SparkConf, SparkContext
    from pyspark.java_gateway import launch_gateway

    if is_submitted() or SparkContext._gateway or _launches:
        return
    from_file, given = read_config(config) if config else ({}, {})
    properties = all_properties(master or from_file.get("master"), given, verbose)
    if not properties["spark.master"].startswith("local"):
        return
    conf = SparkConf().setAll(list(properties.items()))
    streams = {} if verbose else {"stderr": subprocess.DEVNULL}
    _launches.append(ThreadPoolExecutor(1).submit(launch_gateway, conf, streams))


def launched_gateway() -> Any:
    """Wait for that JVM and return its gateway, or None. If it failed, a second launch will say why."""
    if not _launches:
        return None
    launch = _launches.pop()
    return None if launch.exception() else launch.result()
