"""Commands, and groups of them, whose every mistake is a UserError of one line."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import takewhile
from typing import Any

import click
from click.core import ParameterSource

from xllexeme.cli.parsing import sections
from xllexeme.cli.parsing.parameters import Flag
from xllexeme.cli.parsing.spelling import flags_of, respell, split_flag
from xllexeme.cli.parsing.values import name_of
from xllexeme.common.checks import check_no_credentials
from xllexeme.common.errors import UserError, did_you_mean

_HELP_FLAGS = ("-h", "--help")
_CONTEXT_SETTINGS = {"help_option_names": list(_HELP_FLAGS), "max_content_width": 110}


class _Documented(click.Command):
    """A documented command has a page of help in sections, which ends with examples."""

    def __init__(self, name: str, *, examples: Sequence[str], **more: Any) -> None:
        super().__init__(name, context_settings=_CONTEXT_SETTINGS, **more)
        self.examples = examples

    def get_help_option(self, ctx: click.Context) -> click.Option | None:
        """Return click's flag for help, worded like the other flags."""
        option = super().get_help_option(ctx)
        if option is not None:
            option.help = "show this help"
        return option

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Write the page of help."""
        self.format_usage(ctx, formatter)
        self.format_help_text(ctx, formatter)
        if isinstance(self, Group):
            sections.write_commands(self.purposes, formatter)
        sections.write_arguments(ctx, formatter)
        sections.write_examples(self.examples, formatter)


class Command(_Documented):
    """A command calls its function with its arguments as keywords."""

    # They are refused in `parse_args`, since click's message would repeat any credentials in them.
    allow_extra_args = True

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Read the command's words into the context."""
        if ctx.resilient_parsing:
            # A shell is asking how an unfinished line may go on.
            return super().parse_args(ctx, args)
        if any(word in _HELP_FLAGS for word in takewhile(lambda word: word != "--", args)):
            return super().parse_args(ctx, ["--help"])
        with _in_one_line(ctx):
            surplus = super().parse_args(ctx, respell(args, ctx))
            if surplus:
                check_no_credentials(surplus[0])
                raise click.UsageError(f"unexpected argument {surplus[0]!r}")
            self._refuse_rivals(ctx)
        for flag in self._flags():
            if flag.only_if_given and ctx.get_parameter_source(str(flag.name)) is ParameterSource.DEFAULT:
                del ctx.params[str(flag.name)]
        return []

    def _flags(self) -> list[Flag]:
        return [parameter for parameter in self.params if isinstance(parameter, Flag)]

    def _refuse_rivals(self, context: click.Context) -> None:
        """Refuse a flag together with the argument that it excludes."""
        parameters = {parameter.name: parameter for parameter in self.params}
        for flag in self._flags():
            if flag.excludes is None:
                continue
            rival = parameters[flag.excludes]
            if _is_set(flag, context) and _is_set(rival, context):
                raise click.UsageError(f"{name_of(flag)} is not allowed with {name_of(rival)}")


class Group(_Documented, click.Group):
    """A group passes the line on to one of its commands, which its help lists under their `purposes`."""

    def __init__(self, name: str, purposes: Mapping[str, Sequence[click.Command]], **more: Any) -> None:
        commands = [command for listed in purposes.values() for command in listed]
        super().__init__(name, commands=commands, no_args_is_help=False, **more)
        self.purposes = purposes

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Check that the first word is one of the group's flags or commands, and leave the rest to click."""
        if ctx.resilient_parsing:
            return super().parse_args(ctx, args)
        with _in_one_line(ctx):
            if not args:
                raise click.UsageError("COMMAND is required")
            first, *rest = args
            if first.startswith("-"):
                first, _ = split_flag(first, flags_of(ctx))
            elif first not in self.commands:
                check_no_credentials(first)
                suggestion = did_you_mean(first.lower(), self.commands)
                raise click.UsageError(f"unknown command {first!r}{suggestion}")
            return super().parse_args(ctx, [first, *rest])


def command(*examples: str) -> Callable[[Callable[..., None]], Command]:
    """Make a function a command of the same name, whose help is its docstring and these command lines."""
    return click.command(cls=Command, examples=examples)


def _is_set(parameter: click.Parameter, context: click.Context) -> bool:
    """Tell whether the user gave an argument a value other than its default."""
    name = str(parameter.name)
    is_given = context.get_parameter_source(name) is ParameterSource.COMMANDLINE
    return is_given and context.params[name] not in (None, parameter.default)


@contextmanager
def _in_one_line(context: click.Context) -> Iterator[None]:
    """Turn a mistake in the form of a command line into a UserError that points to the help."""
    see_help = f"(see {context.command_path} --help)"
    try:
        yield
    except click.MissingParameter as error:
        raise UserError(f"{name_of(error.param)} is required {see_help}") from None
    except click.UsageError as error:
        raise UserError(f"{error.format_message()} {see_help}") from None
