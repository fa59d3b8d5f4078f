"""Options that are declared once, as the fields of a dataclass.

A field is a flag, a key of a settings file and a keyword in Python. Its type and its declaration say how a
user's value is read and checked.
"""

import math
import os
import types
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self, get_args, get_origin

from xllexeme.common.checks import LARGEST, check_text, check_whole, checked_location
from xllexeme.common.errors import UserError, did_you_mean
from xllexeme.common.locations import located

_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_EXPECTED = {bool: "true or false", int: "a whole number", float: "a number"}


@dataclass(frozen=True, kw_only=True)
class Declaration:
    """All that is known of an option besides its name, type and default."""

    help: str
    metavar: str | None = None
    # Markdown that follows `help` in the manual's table.
    details: str = ""
    # The step of a run that a new value makes out of date, or None for an option that shapes no result.
    step: str | None = None
    choices: tuple[str, ...] = ()
    least: float | None = None
    most: float | None = None
    above: float | None = None
    # It names a file, and is made absolute so that a store can remember it.
    path: bool = False
    # Its letter case makes no difference. That holds for every option with choices too.
    any_case: bool = False
    # It may hold commas and web addresses, so a list is given by repeating the flag.
    free_text: bool = False
    # Reads one text in place of the rule for the type. It also gets the folder at which paths start.
    parse: Callable[[str, str], Any] | None = None


def option(default: Any, help: str, metavar: str | None = None, **more: Any) -> Any:
    """Declare a field of type str, int, float, bool or tuple[str, ...]. `more` is as in `Declaration`."""
    return field(default=default, metadata={"declaration": Declaration(help=help, metavar=metavar, **more)})


def flag(name: str) -> str:
    """Return the command-line flag of a field."""
    return "--" + name.replace("_", "-")


@dataclass(frozen=True)
class Option:
    """One field of an `Options` class. `kind` is str, int, float, bool or tuple."""

    name: str
    kind: type
    default: Any
    declared: Declaration

    def read(self, value: Any, base: str = "") -> Any:
        """Return a user's value in the option's type. None and "" mean the default."""
        if value is None or (isinstance(value, str) and not value):
            return self.default
        self._check_given(value)
        if isinstance(value, list | tuple | set | dict | bool):
            return self._read_typed(value)
        text = str(value).strip()
        if self.declared.parse and self.kind is tuple and isinstance(value, os.PathLike):
            # A path object names a file even if that is missing.
            text = located(text, base)
        return self._read_text(text, base)

    def check(self, value: Any) -> None:
        """Raise a UserError if a typed value is not among the choices or within the range."""
        declared = self.declared
        if value is None:
            return
        if declared.choices and value not in declared.choices:
            raise self._refusal(f"one of {', '.join(declared.choices)}", value)
        if declared.least is not None and declared.most is not None:
            if not declared.least <= value <= declared.most:
                raise self._refusal(f"from {declared.least} to {declared.most}", value)
        elif declared.least is not None and not declared.least <= value < math.inf:
            raise self._refusal(f"at least {declared.least}", value)
        elif declared.above is not None and not declared.above < value < math.inf:
            raise self._refusal(f"above {declared.above}", value)

    def _read_text(self, text: str, base: str) -> Any:
        if self.declared.parse:
            return self.declared.parse(text, base)
        if self.declared.path:
            return located(text, base)
        if self.kind is tuple:
            return (text,) if self.declared.free_text else split_list(text)
        if self.kind is str:
            return text.lower() if self.declared.any_case or self.declared.choices else text
        try:
            number = _TRUTH[text.lower()] if self.kind is bool else self.kind(text)
        except (KeyError, ValueError):
            raise UserError(f"{flag(self.name)} must be {_EXPECTED[self.kind]}, not {text!r}") from None
        self._check_given(number)
        return number

    def _read_typed(self, value: Any) -> Any:
        if self.kind is bool and isinstance(value, bool):
            return value
        if self.kind is not tuple or isinstance(value, dict | bool):
            raise UserError(f"{flag(self.name)} takes one number or text, not {value!r}")
        return tuple(text for text in map(_entry_as_text, value) if text)

    def _check_given(self, value: Any) -> None:
        """Refuse what could not be remembered and printed: bytes that are no text, and secrets."""
        if isinstance(value, list | tuple | set):
            for entry in value:
                self._check_given(entry)
        elif isinstance(value, int):
            limit = max(LARGEST, int(self.declared.most or 0))
            check_whole(flag(self.name), value, -limit, limit)
        elif self.declared.free_text:
            check_text(flag(self.name), value)
        else:
            checked_location(flag(self.name), value if isinstance(value, bytes) else str(value))

    def _refusal(self, allowed: str, value: Any) -> UserError:
        return UserError(f"{flag(self.name)} must be {allowed}, not {value!r}")


def split_list(text: str) -> tuple[str, ...]:
    """Return the entries of a list that commas or semicolons separate."""
    entries = [entry.strip() for entry in text.replace(";", ",").split(",")]
    return tuple(entry for entry in entries if entry)


def _entry_as_text(entry: Any) -> str:
    # A period may also come as a pair of years.
    if isinstance(entry, list | tuple):
        return "-".join(map(str, entry))
    return str(entry).strip()


@dataclass(frozen=True, kw_only=True)
class Options:
    """The base of frozen dataclasses whose fields are all declared with `option`."""

    def __post_init__(self) -> None:
        for name, declared in self.options().items():
            declared.check(getattr(self, name))

    @classmethod
    def options(cls) -> dict[str, Option]:
        """Return the class's options by name, in the order of their declaration."""
        return {
            member.name: Option(
                member.name, _kind(member.type), member.default, member.metadata["declaration"]
            )
            for member in fields(cls)
        }

    @classmethod
    def read_values(cls, given: Mapping[str, Any], base: str = "") -> dict[str, Any]:
        """Return users' values in their types, under their fields' names. Paths start at `base`."""
        options = cls.options()
        values = {}
        for key, value in given.items():
            name = key.strip().lower().replace("-", "_").replace(" ", "_")
            if name not in options:
                raise UserError(f"unknown setting {key!r}{did_you_mean(name, options)}")
            values[name] = options[name].read(value, base)
        return values

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """Make an instance from users' values."""
        return cls(**cls.read_values(given))


def _kind(annotation: Any) -> type:
    if isinstance(annotation, types.UnionType):
        annotation = get_args(annotation)[0]
    return get_origin(annotation) or annotation
