"""The entry point: finds the command, runs it, and turns a failure into one line."""

import argparse
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import xllexeme
from xllexeme.cli.arguments import check_arguments, chosen_actions
from xllexeme.common.checks import check_no_credentials
from xllexeme.common.credentials import without_credentials
from xllexeme.common.errors import UserError, did_you_mean, first_line
from xllexeme.common.progress import log

# Each has add_commands(commands), and leaves slow imports to its handlers.
_COMMAND_MODULES = (
    "stages",
    "queries",
    "drift",
    "reports",
    "upkeep",
    "train",
    "evaluate",
    "senses",
    "similarity",
    "date",
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message} (see {self.prog} --help)")


def main(arguments: Sequence[str] | None = None) -> int:
    logging.basicConfig(format="%(message)s")
    log.setLevel(logging.INFO)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Results are UTF-8 even under cron's locale.
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        parsed = _parse(arguments)
        parsed.handler(parsed)
    except BrokenPipeError:
        # The reader left, as `head` does; without this the exit would fail to flush.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (UserError, OSError, UnicodeError, MemoryError) as error:
        print(f"xllexeme: {without_credentials(first_line(error))}", file=sys.stderr)
        return 2 if isinstance(error, UserError) else 1
    except KeyboardInterrupt:
        print("xllexeme: interrupted", file=sys.stderr)
        return 128 + signal.SIGINT
    return 0


def command_parser() -> argparse.ArgumentParser:
    """The parser of all commands."""
    parser = _Parser(prog="xllexeme", description=xllexeme.__doc__)
    parser.add_argument("--version", action="version", version=xllexeme.__version__)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for module in _COMMAND_MODULES:
        import_module(f"xllexeme.cli.{module}").add_commands(commands)
    return parser


def _parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = command_parser()
    parsed, unknown = parser.parse_known_args(arguments)
    if unknown:
        check_no_credentials(unknown[0])
        flag = unknown[0].partition("=")[0]
        known = [name for action in chosen_actions(parser, parsed) for name in action.option_strings]
        raise UserError(f"unknown option {flag}{did_you_mean(flag, known)}")
    check_arguments(parser, parsed)
    return parsed
