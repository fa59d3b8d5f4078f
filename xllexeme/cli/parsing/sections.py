"""The sections of a page of help."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import click

from xllexeme.cli.parsing.parameters import GENERAL, Flag, Positional

# A longer flag has its meaning on the next line.
_WIDEST_FLAG = 26


def write_arguments(context: click.Context, formatter: click.HelpFormatter) -> None:
    """List a command's positional arguments, its general flags, and then each group of flags."""
    sections: dict[str, list[tuple[str, str]]] = defaultdict(list, {"Arguments": [], GENERAL: []})
    for parameter in context.command.get_params(context):
        if isinstance(parameter, Positional):
            sections["Arguments"].append((str(parameter.metavar), parameter.meaning))
        elif isinstance(parameter, click.Option):
            heading = parameter.group if isinstance(parameter, Flag) else GENERAL
            sections[heading].append((_flag_with_value(parameter, context), parameter.help or ""))
    for heading, rows in sections.items():
        if rows:
            with formatter.section(heading):
                formatter.write_dl(rows, col_max=_WIDEST_FLAG)


def write_commands(purposes: Mapping[str, Sequence[click.Command]], formatter: click.HelpFormatter) -> None:
    """List commands under their purposes, with their summaries in one column."""
    width = max(len(str(command.name)) for commands in purposes.values() for command in commands)
    for purpose, commands in purposes.items():
        with formatter.section(purpose):
            formatter.write_dl([(str(command.name).ljust(width), summary(command)) for command in commands])


def write_examples(examples: Sequence[str], formatter: click.HelpFormatter) -> None:
    """List command lines unwrapped, so that they can be copied."""
    with formatter.section("Examples" if len(examples) > 1 else "Example"):
        for example in examples:
            formatter.write(f"{' ' * formatter.current_indent}{example}\n")


def summary(command: click.Command) -> str:
    """Return the first line of a command's help."""
    return (command.help or "").partition("\n")[0]


def _flag_with_value(flag: click.Option, context: click.Context) -> str:
    names = ", ".join([*flag.opts, *flag.secondary_opts])
    if flag.is_flag:
        return names
    ellipsis = "..." if isinstance(flag, Flag) and flag.several else ""
    return f"{names} {flag.make_metavar(context)}{ellipsis}"
