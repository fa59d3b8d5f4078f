"""The entry point runs a command, and turns its failure into one line and an exit status."""

import atexit
import gc
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence

from click.exceptions import Exit
from click.shell_completion import shell_complete

from xllexeme.cli.commands import program
from xllexeme.common.credentials import without_credentials
from xllexeme.common.errors import UserError, first_line
from xllexeme.common.progress import log
from xllexeme.common.terminal import plain_line

# A shell sets this to ask for its completion script, or for the words that may come next.
_COMPLETION_VARIABLE = "_XLLEXEME_COMPLETE"


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command line, by default the process's, and return its exit status."""
    if arguments is None:
        arguments = sys.argv[1:]
        _collect_less_garbage()
    logging.basicConfig(format="%(message)s")
    log.setLevel(logging.INFO)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Results are UTF-8 even under cron's locale.
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        status = _run(arguments)
        # A short result is still in the buffer, and at the exit nothing could catch a failure to write it.
        if sys.stdout is not None:
            sys.stdout.flush()
        return status
    except BrokenPipeError:
        # The reader left, as `head` does; without this the exit would fail to flush.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (UserError, OSError, UnicodeError, MemoryError) as error:
        print(f"xllexeme: {plain_line(without_credentials(first_line(error)))}", file=sys.stderr)
        return 2 if isinstance(error, UserError) else 1
    except KeyboardInterrupt:
        print("xllexeme: interrupted", file=sys.stderr)
        return 128 + signal.SIGINT


def _collect_less_garbage() -> None:
    """Spare this process the search for garbage among the modules loaded so far, and at its exit."""
    gc.freeze()
    atexit.register(gc.freeze)


def _run(arguments: Sequence[str]) -> int:
    """Do what click's `main` does, but leave broken pipes and Ctrl-C alone: it would give them status 1."""
    instruction = os.environ.get(_COMPLETION_VARIABLE)
    if instruction:
        return shell_complete(program, {}, "xllexeme", _COMPLETION_VARIABLE, instruction)
    try:
        with program.make_context("xllexeme", list(arguments)) as context:
            program.invoke(context)
    except Exit as early_end:
        # The help or the version has been printed.
        return early_end.exit_code
    return 0
