"""The scripts in jobs/ enter here."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import NoReturn

from click.exceptions import Exit

from xllexeme.cli.commands import program
from xllexeme.cli.main import main
from xllexeme.common.errors import UserError
from xllexeme.pipeline.spark.launcher import LauncherErrors, is_in_cluster_mode
from xllexeme.pipeline.spark.properties import is_submitted
from xllexeme.pipeline.spark.session import spark_context
from xllexeme.settings import read_config


def submit(command: str) -> NoReturn:
    """Run a command with the script's arguments, and exit with its status."""
    arguments = sys.argv[1:]
    with ExitStack() as cleanup:
        if is_submitted():
            sys.stderr = LauncherErrors()
            if is_in_cluster_mode():
                _start_spark_first(command, arguments, cleanup)
        status = main([command, *arguments])
    sys.exit(status)


def _start_spark_first(command: str, arguments: Sequence[str], cleanup: ExitStack) -> None:
    """Start the context that the command will find. YARN fails a script with none in its first 100 s."""
    # The command meets the same fault again, and reports it.
    with suppress(UserError, Exit):
        given = program.commands[command].make_context(command, list(arguments)).params
        _, properties = read_config(given["config"]) if given.get("config") else ({}, {})
        cleanup.enter_context(spark_context(None, properties, given.get("verbose", False)))
