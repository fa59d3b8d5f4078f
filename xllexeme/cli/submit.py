"""The scripts in jobs/ enter here."""

import sys
from typing import NoReturn

from xllexeme.cli.main import main
from xllexeme.pipeline.spark.launcher import LauncherErrors
from xllexeme.pipeline.spark.session import is_submitted


def submit(command: str) -> NoReturn:
    """Run a command with the script's arguments, and exit with its status."""
    if is_submitted():
        sys.stderr = LauncherErrors()
    sys.exit(main([command, *sys.argv[1:]]))
