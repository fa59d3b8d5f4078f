"""The entry point of the scripts in jobs/."""

import io
import sys
from typing import NoReturn

from xllexeme.cli.main import main
from xllexeme.pipeline.spark.session import is_submitted


def submit(command: str) -> NoReturn:
    if is_submitted():
        sys.stderr = _LauncherErrors()
    sys.exit(main([command, *sys.argv[1:]]))


class _LauncherErrors(io.TextIOBase):
    """spark-submit's own standard error. It pours a script's into standard output, among the results."""

    def __init__(self) -> None:
        from pyspark.java_gateway import launch_gateway

        self._stream = launch_gateway().jvm.System.err

    def write(self, text: str) -> int:
        self._stream.print(text)
        return len(text)
