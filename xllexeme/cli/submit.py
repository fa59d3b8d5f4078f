"""The entry point of the scripts in jobs/."""

import sys
from typing import NoReturn

from xllexeme.cli.main import main
from xllexeme.pipeline.spark.launcher import LauncherErrors
from xllexeme.pipeline.spark.session import is_submitted


def submit(command: str) -> NoReturn:
    if is_submitted():
        sys.stderr = LauncherErrors()
    sys.exit(main([command, *sys.argv[1:]]))
