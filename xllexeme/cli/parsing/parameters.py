"""Flags and positional arguments, and the decorators that give them to a command."""

from collections.abc import Callable, Sequence
from typing import Any

import click

from xllexeme.cli.parsing.values import TEXT

Decorator = Callable[[Any], Any]
GENERAL = "Options"


class Flag(click.Option):
    """A flag is click's option, with its place in the help and a few more ways to be given.

    `group` is its heading in the help. With `several` it takes all values up to the next flag, and giving it
    again replaces them, unless it is also `multiple`. With `only_if_given` the command gets no keyword for it
    by default. It cannot be combined with the argument whose keyword is `excludes`.
    """

    def __init__(
        self,
        names: Sequence[str],
        *,
        group: str = GENERAL,
        several: bool = False,
        multiple: bool = False,
        only_if_given: bool = False,
        excludes: str | None = None,
        **more: Any,
    ) -> None:
        super().__init__(names, multiple=multiple or several, **more)
        self.group = group
        self.several = several
        self.accumulates = multiple
        self.only_if_given = only_if_given
        self.excludes = excludes


class Positional(click.Argument):
    """A positional argument is click's argument, with a line in the help."""

    def __init__(self, names: Sequence[str], *, meaning: str, **more: Any) -> None:
        super().__init__(names, **more)
        self.meaning = meaning

    def get_usage_pieces(self, ctx: click.Context) -> list[str]:
        """Return the placeholder, marked as repeated and as optional where it is."""
        piece = f"{self.metavar}..." if self.nargs == -1 else str(self.metavar)
        return [piece if self.required else f"[{piece}]"]


def flag(*names: str, help: str, type: click.ParamType = TEXT, **more: Any) -> Decorator:
    """Give a command a flag that takes a value. Its help ends with its default, if it has one."""
    if more.get("required"):
        help += " (required)"
    elif more.get("default") is not None:
        help += f" (default: {more['default']})"
    return click.option(*names, cls=Flag, help=help, type=type, **more)


def switch(*names: str, help: str, **more: Any) -> Decorator:
    """Give a command a flag that takes no value."""
    return click.option(*names, cls=Flag, help=help, is_flag=True, **more)


def positional(name: str, metavar: str, *, help: str, type: click.ParamType = TEXT, **more: Any) -> Decorator:
    """Give a command an argument that is known by its position."""
    return click.argument(name, cls=Positional, metavar=metavar, meaning=help, type=type, **more)


def together(*decorators: Decorator) -> Decorator:
    """Return one decorator that gives a command all these arguments, in this order."""

    def decorate(function: Any) -> Any:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate
