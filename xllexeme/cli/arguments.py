"""The checks that every command's arguments pass before the command runs."""

import argparse
import math
import os
import sys
from collections.abc import Iterator
from typing import Any

from xllexeme.common.checks import LARGEST, check_no_credentials, check_text, check_whole
from xllexeme.common.errors import UserError

# Prose, filters and documents' ids may hold any web address.
_FREE_TEXT = ("text", "passage", "where", "document")
# These hash their seed. The other commands hand it to libraries that take 32 bits.
_ANY_SEED = ("run", "extract", "plan")
_LARGEST_SEED = (1 << 32) - 1


def check_arguments(parser: argparse.ArgumentParser, parsed: argparse.Namespace) -> None:
    """Refuse text that is not UTF-8, credentials in a location, and numbers that no library takes."""
    for action in chosen_actions(parser, parsed):
        given = getattr(parsed, action.dest, None)
        name = action.option_strings[0] if action.option_strings else str(action.metavar or action.dest)
        for value in given if isinstance(given, list) else [given]:
            if isinstance(value, str | os.PathLike):
                _check_string(name, os.fspath(value), is_free=action.dest in _FREE_TEXT)
            number = _number(value, action.metavar)
            if isinstance(number, float) and not (math.isfinite(number) and abs(number) <= LARGEST):
                raise UserError(f"{name} must be a number of ordinary size, not {value}")
            if isinstance(number, int) and action.dest != "seed":
                check_whole(name, number, most=sys.maxsize if action.dest == "n" else LARGEST)
            elif isinstance(number, int) and parsed.command not in _ANY_SEED:
                check_whole(name, number, 0, _LARGEST_SEED)


def chosen_actions(parser: argparse.ArgumentParser, parsed: argparse.Namespace) -> Iterator[argparse.Action]:
    """The arguments of the command that was chosen."""
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            yield from chosen_actions(action.choices[getattr(parsed, action.dest)], parsed)
        else:
            yield action


def _check_string(name: str, value: str, is_free: bool) -> None:
    if not is_free:
        check_no_credentials(value)
    # An existing file may have any bytes in its name.
    if is_free or not os.path.lexists(value):
        check_text(name, value)


def _number(value: Any, metavar: Any) -> int | float | None:
    """Settings are still text here. What is no number is left to the setting's own message."""
    if isinstance(value, str) and metavar in ("N", "X"):
        try:
            return int(value) if metavar == "N" else float(value)
        except ValueError:
            return None
    return value if isinstance(value, int | float) else None
