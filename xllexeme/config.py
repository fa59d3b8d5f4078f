"""Settings as users give them, in flags, arguments or a TOML file, turned into typed values."""

import os
import tomllib
import types
from collections.abc import Mapping
from dataclasses import Field
from pathlib import Path
from typing import Any, get_args, get_origin

from xllexeme.checks import LARGEST, check_text, check_whole, checked_location
from xllexeme.encoder.checkpoint import PACKAGED
from xllexeme.errors import UserError, did_you_mean
from xllexeme.locations import absolute, is_remote
from xllexeme.settings import CHOICES, FIELDS, flag

_LIST_FILES = (".txt", ".csv", ".tsv", ".xlsx", ".lst", ".list")
_LARGEST_SEED = 1 << 256


def clean(given: Mapping[str, Any], base: str = "") -> dict[str, Any]:
    """Typed values under their fields' names. Paths are taken from `base`; None or "" means the default."""
    cleaned = {}
    for key, value in given.items():
        name = key.strip().lower().replace("-", "_").replace(" ", "_")
        if name not in FIELDS:
            raise UserError(f"unknown setting {key!r}{did_you_mean(name, FIELDS)}")
        cleaned[name] = FIELDS[name].default if value in (None, "") else convert(FIELDS[name], value, base)
    return cleaned


def read_config(path: str | os.PathLike[str]) -> tuple[dict[str, Any], dict[str, str]]:
    """A settings file's settings, and the Spark properties in its table `spark`."""
    base = os.path.dirname(absolute(path))
    try:
        content = tomllib.loads(Path(path).read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise UserError(f"cannot read the settings file {path}: {error}") from error
    spark = {key: content.pop(key) for key in list(content) if key.lower() == "spark"}
    return clean(content, base), _properties("spark", next(iter(spark.values()), {}))


def _properties(name: str, value: Any) -> dict[str, str]:
    if not isinstance(value, dict):
        return {
            name.replace("spark.spark.", "spark.", 1): str(value).lower()
            if isinstance(value, bool)
            else str(value)
        }
    return {k: v for key, inner in value.items() for k, v in _properties(f"{name}.{key}", inner).items()}


def convert(field: Field, value: Any, base: str) -> Any:
    """One setting's value in the type of its field."""
    _check_given(field.name, value)
    kind: Any = get_args(field.type)[0] if isinstance(field.type, types.UnionType) else field.type
    if get_origin(kind) is tuple:
        return _convert_list(field.name, value, base)
    if isinstance(value, bool | list | tuple | dict):
        raise UserError(f"{flag(field.name)} takes one number or text, not {value!r}")
    text = str(value).strip()
    is_model = field.name in ("model", "screen")
    if is_model and text.lower() in PACKAGED:
        return text.lower()
    if field.metadata["path"] or (is_model and os.path.isdir(_located(text, base))):
        return _located(text, base)
    if kind is str:
        return text.lower() if field.name in (*CHOICES, "unit", "language_field") else text
    return _convert_number(field.name, text, kind)


def _check_given(name: str, value: Any) -> None:
    """A setting is remembered and printed, so it must be plain text without secrets."""
    if isinstance(value, list | tuple | set):
        for entry in value:
            _check_given(name, entry)
    elif isinstance(value, int):
        # A seed is only hashed, so it may be as long as a hash.
        limit = _LARGEST_SEED if name == "seed" else LARGEST
        check_whole(flag(name), value, -limit, limit)
    elif name == "where":
        check_text(flag(name), value)
    else:
        checked_location(flag(name), value if isinstance(value, bytes) else str(value))


def _convert_number(name: str, text: str, kind: type) -> int | float:
    try:
        number = kind(text)
    except ValueError:
        expected = "a whole number" if kind is int else "a number"
        raise UserError(f"{flag(name)} must be {expected}, not {text!r}") from None
    _check_given(name, number)
    return number


def _convert_list(name: str, value: Any, base: str) -> tuple[str, ...]:
    if not isinstance(value, list | tuple | set):
        text = str(value).strip()
        names_file = text.lower().endswith(_LIST_FILES) or os.path.isfile(os.path.join(base, text))
        if name in ("words", "exclude") and (names_file or is_remote(text) or isinstance(value, os.PathLike)):
            return (_located(text, base),)
        value = [text] if name == "where" else text.replace(";", ",").split(",")
    # A period may also come as a pair of years.
    entries = ("-".join(map(str, x)) if isinstance(x, list | tuple) else str(x).strip() for x in value)
    return tuple(filter(None, entries))


def _located(text: str, base: str) -> str:
    return absolute(text if is_remote(text) else os.path.join(base, os.path.expanduser(text)))
