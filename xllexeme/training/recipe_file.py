"""A recipe from a TOML file and the flags that override it."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import Field, fields
from pathlib import Path
from typing import Any, get_args

from xllexeme.common.errors import UserError, did_you_mean
from xllexeme.common.options import flag
from xllexeme.training.recipe import Recipe

FIELDS = {field.name: field for field in fields(Recipe)}
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_WORDS = ("kind", "keep", "device", "precision")
_EXPECTED = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


def read_recipe(file: str | None, flags: Mapping[str, Any]) -> Recipe:
    written = {}
    if file:
        try:
            written = _typed(tomllib.loads(Path(file).read_text("utf-8-sig")))
        except (OSError, ValueError) as error:
            raise UserError(f"cannot read the recipe {file}: {error}") from error
        if folder := written.get("data_folder"):
            written["data_folder"] = os.path.join(os.path.dirname(file), os.path.expanduser(folder))
    return Recipe(**written | _typed(flags))


def _typed(given: Mapping[str, Any]) -> dict[str, Any]:
    values = {}
    for key, value in given.items():
        name = key.strip().lower().replace("-", "_")
        if name not in FIELDS:
            raise UserError(f"unknown setting {key!r}{did_you_mean(name, FIELDS)}")
        values[name] = _convert(FIELDS[name], value)
    return values


def _convert(field: Field, value: Any) -> Any:
    if isinstance(field.default, tuple):
        entries = value if isinstance(value, list | tuple) else str(value).split(",")
        return tuple(filter(None, (str(entry).strip() for entry in entries)))
    kind: Any = (get_args(field.type) or [field.type])[0]
    text = str(value).strip()
    try:
        if kind is bool:
            return _TRUTH[text.lower()]
        return text.lower() if field.name in _WORDS else kind(text)
    except (KeyError, ValueError):
        raise UserError(f"{flag(field.name)} must be {_EXPECTED[kind]}, not {value!r}") from None
