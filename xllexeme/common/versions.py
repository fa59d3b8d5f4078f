"""What shapes each step's output besides its settings and inputs. It is part of the step's key."""

import unicodedata
from typing import NamedTuple

from xllexeme.common.hashing import hash_data


class Step(NamedTuple):
    """The version of a step's own code, and the libraries whose releases shape its output."""

    # It is raised by hand whenever an edit of the code alters what the step gives.
    method: int
    libraries: tuple[str, ...]


STEPS = {
    "read": Step(2, ("babel", "lxml", "python-calamine")),
    "analyse": Step(2, ("lemminflect", "pycountry", "regex", "sentencex", "simplemma")),
    "analyse-cjk": Step(1, ("fugashi", "opencc", "rjieba", "unidic-lite")),
    "sample": Step(3, ("pyarrow",)),
    # This key decides which usages are wanted. A vector's own key holds no version, so none is made twice.
    "encode": Step(1, ()),
    "index": Step(2, ("faiss-cpu", "faiss-gpu")),
    "score": Step(6, ("numpy", "scipy", "simplemma")),
    "senses": Step(1, ("numpy", "scipy", "simplemma")),
}


def version_of(step: str) -> int:
    """Return a hash of a step's method and of the installed releases of its libraries."""
    method, libraries = STEPS[step]
    # Python's own tables of letters decide what a word is.
    letters = unicodedata.unidata_version if step == "analyse" else None
    return hash_data(method, letters, {library: _release(library) for library in libraries})


def _release(library: str) -> str | None:
    from importlib import metadata

    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:
        return None
