"""A recipe from a TOML file and the flags that override it."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from xllexeme.common.errors import UserError
from xllexeme.training.recipe import Recipe


def read_recipe(file: str | None, flags: Mapping[str, Any]) -> Recipe:
    """Return the recipe in a TOML file, if one is named, with the flags' values in place of its own."""
    written = _read_file(file) if file else {}
    return Recipe(**written | Recipe.read_values(flags))


def _read_file(file: str) -> dict[str, Any]:
    try:
        values = Recipe.read_values(tomllib.loads(Path(file).read_text("utf-8-sig")))
    except (OSError, ValueError) as error:
        raise UserError(f"cannot read the recipe {file}: {error}") from error
    if values.get("data_folder"):
        folder = os.path.expanduser(values["data_folder"])
        values["data_folder"] = os.path.join(os.path.dirname(file), folder)
    return values
