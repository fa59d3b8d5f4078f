"""A model as one file of NumPy arrays. Nothing in it is pickled, so loading runs no code."""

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
from xllexeme.common.locations import absolute, is_remote
from xllexeme.common.output_files import written_whole
from xllexeme.dating.model import Method, YearModel
from xllexeme.dating.paper import BayesModel, ForestModel
from xllexeme.dating.texts import Location

# An optional part needs no new format: a release that does not know it passes it over.
FORMAT = 1
_MARK = "xllexeme_dating_format"
_KINDS: dict[str, type] = {"default": YearModel, "paper": ForestModel, "bayes": BayesModel}
_IN_FOLDER = "dating.npz"


def located(path: Location) -> str:
    location = absolute(path)
    return os.path.join(location, _IN_FOLDER) if os.path.isdir(location) else location


@contextmanager
def reading(path: Location) -> Iterator[Mapping[str, np.ndarray]]:
    """A model file's arrays. Whatever goes wrong while they are used is put down to the file."""
    try:
        with open_location(located(path)) as stream, np.load(stream, allow_pickle=False) as arrays:
            if (version := arrays[_MARK].item()) != FORMAT:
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


def model_in(arrays: Mapping[str, np.ndarray]) -> Method:
    return _built(_KINDS[arrays["kind"].item()], arrays, "model")


def check_target(path: Location) -> Path:
    """Where to save. Only an earlier dating model may be replaced."""
    if is_remote(location := located(path)):
        raise UserError(f"{path} is not on this machine: save the model here, and then copy it")
    if os.path.lexists(location):
        try:
            with reading(path):
                pass
        except UserError:
            raise UserError(f"{location} exists and is no dating model: choose another --out") from None
    return Path(location)


def write(path: Location, model: Method, **others: Any) -> None:
    target = check_target(path)
    kind = next(name for name, own in _KINDS.items() if type(model) is own)
    # Renamed into place, so that a nightly run never finds half a model.
    with written_whole(target) as partial, partial.open("wb") as file:
        np.savez(file, **{_MARK: FORMAT, "kind": kind, **dict(_flat(model, "model")), **others})


def _flat(value: Any, name: str) -> Iterator[tuple[str, Any]]:
    if is_dataclass(value):
        for field in fields(value):
            yield from _flat(getattr(value, field.name), f"{name}.{field.name}")
    elif value is not None:
        yield name, np.frombuffer("\n".join(value).encode(), np.uint8) if isinstance(value, list) else value


def _built(kind: Any, arrays: Mapping[str, np.ndarray], name: str) -> Any:
    if isinstance(kind, UnionType):
        # An optional part, which older files lack.
        is_present = any(key.startswith(f"{name}.") for key in arrays)
        return _built(get_args(kind)[0], arrays, name) if is_present else None
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(*(_built(field.type, arrays, f"{name}.{field.name}") for field in fields(kind)))
    if kind == list[str]:
        return arrays[name].tobytes().decode().split("\n")
    return arrays[name] if kind is np.ndarray else kind(arrays[name].item())
