"""Save a model as one file of NumPy arrays. Nothing in it is pickled, so loading runs no code.

Each array is named after the path of dataclass fields that leads to it, such as `model.curves.rates`.
"""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from pathlib import Path
from types import UnionType
from typing import Any, get_args

import numpy as np

from xllexeme.archive.io.streams import open_location
from xllexeme.common.errors import UserError
from xllexeme.common.locations import Location, absolute, is_remote
from xllexeme.common.output_files import written_whole
from xllexeme.dating.estimates import Model
from xllexeme.dating.paper.models import BayesModel, ForestModel
from xllexeme.dating.years.model import YearModel

# An optional part needs no new format: a release that does not know it passes it over.
FORMAT = 1
_MARK = "xllexeme_dating_format"
_KINDS: dict[str, type] = {"default": YearModel, "paper": ForestModel, "bayes": BayesModel}
_IN_FOLDER = "dating.npz"


def model_file(path: Location) -> str:
    """Return the absolute location of a model's file, given that file or a folder for it."""
    location = absolute(path)
    return os.path.join(location, _IN_FOLDER) if os.path.isdir(location) else location


@contextmanager
def open_arrays(path: Location) -> Iterator[Mapping[str, np.ndarray]]:
    """Open a model file's arrays. Whatever goes wrong while they are used is put down to the file."""
    try:
        with open_location(model_file(path)) as stream, np.load(stream, allow_pickle=False) as arrays:
            version = arrays[_MARK].item()
            if version != FORMAT:
                raise UserError(
                    f"{path} is a dating model of format {version}, and this release reads {FORMAT}"
                )
            yield arrays
    except FileNotFoundError:
        raise UserError(f"there is no dating model at {path}: make one with `xllexeme date train`") from None
    except (UserError, PermissionError):
        raise
    except Exception as error:  # NumPy, zipfile and zlib each have their own.
        raise UserError(f"{path} is not a model from `xllexeme date train`, or is damaged") from error


def model_in(arrays: Mapping[str, np.ndarray]) -> Model:
    """Build the model of whichever method a file's arrays hold."""
    return _from_arrays(_KINDS[arrays["kind"].item()], arrays, "model")


def checked_out(path: Location) -> Path:
    """Return the file to save a model in, and refuse to replace anything but an earlier dating model."""
    location = model_file(path)
    if is_remote(location):
        raise UserError(f"{path} is not on this machine: save the model here, and then copy it")
    if os.path.lexists(location):
        try:
            with open_arrays(path):
                pass
        except UserError:
            raise UserError(f"{location} exists and is no dating model: choose another --out") from None
    return Path(location)


def write_model(path: Location, model: Model, **others: Any) -> None:
    """Save a model, and further arrays beside it under their keywords."""
    out = checked_out(path)
    kind = next(name for name, model_class in _KINDS.items() if type(model) is model_class)
    arrays = {_MARK: FORMAT, "kind": kind, **dict(_to_arrays(model, "model")), **others}
    # Renamed into place, so that a nightly run never finds half a model.
    with written_whole(out) as partial, partial.open("wb") as file:
        np.savez(file, **arrays)


def _to_arrays(value: Any, name: str) -> Iterator[tuple[str, Any]]:
    if is_dataclass(value):
        for field in fields(value):
            yield from _to_arrays(getattr(value, field.name), f"{name}.{field.name}")
    elif isinstance(value, list):
        yield name, np.frombuffer("\n".join(value).encode(), np.uint8)
    elif value is not None:
        yield name, value


def _from_arrays(kind: Any, arrays: Mapping[str, np.ndarray], name: str) -> Any:
    if isinstance(kind, UnionType):
        # An optional part, which older files lack.
        part, _ = get_args(kind)
        is_present = any(key.startswith(f"{name}.") for key in arrays)
        return _from_arrays(part, arrays, name) if is_present else None
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(*(_from_arrays(field.type, arrays, f"{name}.{field.name}") for field in fields(kind)))
    if kind == list[str]:
        return arrays[name].tobytes().decode().split("\n")
    if kind is np.ndarray:
        return arrays[name]
    return kind(arrays[name].item())
