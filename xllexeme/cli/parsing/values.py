"""The types of arguments. Each refuses what no command can use, and says what a shell may complete."""

import math
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
from click.shell_completion import CompletionItem

from xllexeme.common.checks import LARGEST, check_no_credentials, check_text, check_whole
from xllexeme.common.errors import UserError, did_you_mean


def name_of(parameter: click.Parameter | None) -> str:
    """Return what a message calls an argument: its flag, or its placeholder in the usage line."""
    if parameter is None:
        return "an argument"
    if isinstance(parameter, click.Option):
        return parameter.opts[0]
    return parameter.metavar or parameter.human_readable_name


class Text(click.ParamType):
    """Text must be UTF-8 and hold no credentials. Its subclasses read more into it, in `read`."""

    name = "text"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        """Check and read what the user typed. A default that is not text has its type already."""
        if not isinstance(value, str):
            return value
        self.check(name_of(param), value)
        return self.read(name_of(param), value)

    def check(self, name: str, text: str) -> None:
        """Refuse text that could not be stored and printed."""
        check_no_credentials(text)
        # An existing file may have any bytes in its name.
        if not os.path.lexists(text):
            check_text(name, text)

    def read(self, name: str, text: str) -> Any:
        """Return the value that the command gets for a checked text."""
        return text


class FreeText(Text):
    """Prose, filters and documents' ids may hold any web address."""

    def check(self, name: str, text: str) -> None:
        """Refuse only bytes that are not UTF-8."""
        check_text(name, text)


class Location(Text):
    """A location is a path or a URI, which a shell completes from its files or only from its folders."""

    def __init__(self, *, folder: bool = False, as_path: bool = False) -> None:
        self.folder = folder
        self.as_path = as_path

    def read(self, name: str, text: str) -> str | Path:
        """Return the text, or a Path where the command takes nothing remote."""
        return Path(text) if self.as_path else text

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> list[Any]:
        """Leave the completion to the shell."""
        return [CompletionItem(incomplete, type="dir" if self.folder else "file")]


class Suggested(Text):
    """A suggested text has usual values, which a shell completes. The command itself judges the others."""

    def __init__(self, choices: Sequence[str], *, any_case: bool = False) -> None:
        self.choices = choices
        self.any_case = any_case

    def read(self, name: str, text: str) -> str:
        """Return the text, in lower case if its case makes no difference."""
        return text.lower() if self.any_case else text

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> list[Any]:
        """Return the usual values that begin as typed."""
        return [CompletionItem(choice) for choice in self.choices if choice.startswith(incomplete.lower())]


class Choice(Suggested):
    """A choice is one of a few names, in any letter case."""

    def read(self, name: str, text: str) -> str:
        """Return the name that was chosen."""
        chosen = text.lower()
        if chosen not in self.choices:
            suggestion = did_you_mean(chosen, self.choices)
            raise UserError(f"{name} must be one of {', '.join(self.choices)}, not {chosen!r}{suggestion}")
        return chosen

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        """Return the names as the help shows them."""
        return "|".join(self.choices)


class Whole(Text):
    """A whole number has bounds, if only those that every library takes."""

    name = "n"

    def __init__(self, least: int = -LARGEST, most: int = LARGEST) -> None:
        self.least = least
        self.most = most

    def read(self, name: str, text: str) -> int:
        """Return the number if it is within the bounds."""
        try:
            number = int(text)
        except ValueError:
            raise UserError(f"{name} must be a whole number, not {text!r}") from None
        check_whole(name, number, self.least, self.most)
        return number


class Real(Text):
    """A real number must be finite and of ordinary size."""

    name = "x"

    def read(self, name: str, text: str) -> float:
        """Return the number if it is of ordinary size."""
        try:
            number = float(text)
        except ValueError:
            raise UserError(f"{name} must be a number, not {text!r}") from None
        if not math.isfinite(number) or abs(number) > LARGEST:
            raise UserError(f"{name} must be a number of ordinary size, not {text}")
        return number


TEXT = Text()
FREE_TEXT = FreeText()
FILE = Location()
FOLDER = Location(folder=True)
WHOLE = Whole()
# People ask for all rows with the largest number that they know.
ROWS = Whole(most=sys.maxsize)
# The libraries that get a seed take 32 bits.
SEED = Whole(0, (1 << 32) - 1)
