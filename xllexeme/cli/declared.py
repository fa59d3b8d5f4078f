"""Flags for options that are declared as fields: a run's settings, the dating options and a recipe."""

import re
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

import click

from xllexeme.cli.parsing import values
from xllexeme.cli.parsing.parameters import GENERAL, Decorator, Flag, together
from xllexeme.common.options import Option, flag

# What each step does, in the order of a run. A setting's step is the first that a new value redoes.
STEPS = {"read": "reading files", "analyse": "finding words", "sample": "sampling", "encode": "encoding"}
_DEFAULT_IN_WORDS = re.compile(r"\s*\(default: ([^()]*)\)$")
_FILE_METAVARS = ("FILE", "PATHS", "MODEL")


class Description(NamedTuple):
    """A description is what the help and the manual say of an option. A part that it lacks is empty."""

    meaning: str
    range: str
    default: str


def declared_flags(
    options: Iterable[Option],
    *,
    heading: str = GENERAL,
    several: Collection[str] = (),
    any_seed: bool = False,
) -> Decorator:
    """Give a command a flag for each option. It gets those that were given, as text for `Options` to read.

    The help lists an option under its step, or else under `heading`. The options named in `several` take
    all values up to the next flag. A seed has 32 bits, as libraries want, unless `any_seed` is set.
    """
    flags = []
    for option in by_step(options):
        value_type = values.TEXT if any_seed and option.name == "seed" else _value_type(option)
        flags.append(_declared_flag(option, value_type, heading, option.name in several))
    return together(*flags)


def by_step(options: Iterable[Option]) -> list[Option]:
    """Return options in the order of their steps, and last those that belong to none."""
    order = [*STEPS, None]
    return sorted(options, key=lambda option: order.index(option.declared.step))


def describe(option: Option) -> Description:
    """Return an option's meaning, range and default, in words."""
    meaning = option.declared.help
    in_words = _DEFAULT_IN_WORDS.search(meaning)
    if in_words:
        return Description(meaning[: in_words.start()], _range(option), in_words[1])
    return Description(meaning, _range(option), _default(option))


def _declared_flag(option: Option, value_type: click.ParamType, heading: str, several: bool) -> Decorator:
    declared = option.declared
    shared: dict[str, Any] = {
        "cls": Flag,
        "help": _help(option),
        "group": f"Settings for {STEPS[declared.step]}" if declared.step else heading,
        "only_if_given": True,
    }
    name = flag(option.name)
    if option.kind is bool:
        return click.option(f"{name}/{flag('no_' + option.name)}", **shared)
    return click.option(
        name,
        type=value_type,
        metavar="|".join(declared.choices) or declared.metavar,
        multiple=declared.free_text or several,
        several=several,
        **shared,
    )


def _help(option: Option) -> str:
    description = describe(option)
    notes = []
    if description.range:
        notes.append(description.range)
    if description.default:
        notes.append(f"default: {description.default}")
    return f"{description.meaning} ({'; '.join(notes)})" if notes else description.meaning


def _range(option: Option) -> str:
    declared = option.declared
    if declared.least is not None and declared.most is not None:
        return f"from {declared.least:,} to {declared.most:,}"
    if declared.least is not None:
        return f"at least {declared.least:,}"
    if declared.above is not None:
        return f"above {declared.above:,}"
    return ""


def _default(option: Option) -> str:
    if option.default is None:
        return ""
    if option.kind is bool:
        return "on" if option.default else "off"
    return ",".join(option.default) if option.kind is tuple else str(option.default)


def _value_type(option: Option) -> click.ParamType:
    declared = option.declared
    if declared.choices:
        return _DeclaredChoice(declared.choices)
    if declared.free_text:
        return values.FREE_TEXT
    if option.kind is float:
        return _DeclaredNumber(float, values.Real())
    if option.kind is int:
        return _DeclaredNumber(int, values.SEED if option.name == "seed" else values.WHOLE)
    if declared.metavar == "DIR":
        return values.FOLDER
    if declared.path or declared.parse or declared.metavar in _FILE_METAVARS:
        return values.FILE
    return values.TEXT


class _DeclaredChoice(values.Choice):
    """A declared choice may also be empty, which restores its default."""

    def read(self, name: str, text: str) -> str:
        return super().read(name, text.strip()) if text else text


class _DeclaredNumber(values.Text):
    """A declared number stays text once its size is checked. Its option says if it is no number."""

    def __init__(self, kind: type[int] | type[float], bounds: values.Text) -> None:
        self.kind = kind
        self.bounds = bounds

    def read(self, name: str, text: str) -> str:
        if self._is_number(text):
            self.bounds.read(name, text)
        return text

    def _is_number(self, text: str) -> bool:
        try:
            self.kind(text)
        except ValueError:
            return False
        return True
