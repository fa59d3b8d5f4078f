"""Command lines as people type them, respelled for click.

By itself click knows no abbreviations and no flag with a varying number of values. It takes the flag after
`--store` for the store's name, and a sentence that begins with a dash for a flag.
"""

import re
from collections import deque
from collections.abc import Collection, Mapping, Sequence

import click

from xllexeme.cli.parsing.parameters import Flag
from xllexeme.common.checks import check_no_credentials
from xllexeme.common.errors import UserError, did_you_mean

_END_OF_FLAGS = "--"
_NEGATIVE = re.compile(r"-\.?\d")


def flags_of(context: click.Context) -> dict[str, click.Option]:
    """Return the flags of the context's command under each of their names."""
    flags: dict[str, click.Option] = {}
    for parameter in context.command.get_params(context):
        if isinstance(parameter, click.Option):
            flags |= dict.fromkeys([*parameter.opts, *parameter.secondary_opts], parameter)
    return flags


def respell(words: Sequence[str], context: click.Context) -> list[str]:
    """Return a command's words with each flag in full before its value, and the positional ones last."""
    flags = flags_of(context)
    remaining = deque(words)
    given: list[tuple[str, list[str]]] = []
    positionals = []
    while remaining:
        word = remaining.popleft()
        if word == _END_OF_FLAGS:
            break
        if not _is_flag(word, flags):
            positionals.append(word)
            continue
        name, attached = split_flag(word, flags)
        flag = flags[name]
        values = _take_values(flag, remaining, flags) if attached is None else [attached]
        _check_count(name, flag, values)
        if isinstance(flag, Flag) and flag.several:
            if not flag.accumulates:
                given = [(other, kept) for other, kept in given if other != name]
            given += [(name, [value]) for value in values]
        else:
            given.append((name, values))
    spelled = []
    for name, values in given:
        spelled += [name, *values]
    return [*spelled, _END_OF_FLAGS, *positionals, *remaining]


def split_flag(word: str, names: Collection[str]) -> tuple[str, str | None]:
    """Return the full name of a flag, and the value that is attached as in `--by=apd` or `-n5`, if any."""
    typed, equals, value = word.partition("=")
    attached = value if equals else None
    if typed in names:
        return typed, attached
    if word[:2] in names:
        return word[:2], word[2:]
    candidates = [name for name in names if name.startswith(typed)]
    if len(candidates) == 1:
        return candidates[0], attached
    if candidates:
        raise click.UsageError(f"ambiguous option {typed}: it could be {', '.join(candidates)}")
    check_no_credentials(word)
    raise UserError(f"unknown option {typed}{did_you_mean(typed, names)}")


def _is_flag(word: str, names: Collection[str]) -> bool:
    """Tell a flag from a value: a lone dash, a negative number or year, and a sentence are values."""
    if not word.startswith("-") or word == "-" or _NEGATIVE.match(word):
        return False
    typed = word.partition("=")[0]
    return " " not in word or any(name.startswith(typed) for name in names)


def _take_values(flag: click.Option, remaining: deque[str], flags: Mapping[str, click.Option]) -> list[str]:
    """Take as many of the next words as the flag wants, but stop at another flag."""
    if flag.is_flag:
        return []
    wanted = len(remaining) if isinstance(flag, Flag) and flag.several else flag.nargs
    values: list[str] = []
    while remaining and len(values) < wanted and not _is_flag(remaining[0], flags):
        values.append(remaining.popleft())
    return values


def _check_count(name: str, flag: click.Option, values: Sequence[str]) -> None:
    if flag.is_flag:
        if values:
            raise click.UsageError(f"{name} takes no value")
    elif len(values) < flag.nargs:
        needed = "a value" if flag.nargs == 1 else f"{flag.nargs} values"
        raise click.UsageError(f"{name} needs {needed}")
