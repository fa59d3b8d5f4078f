"""The files in a copy of the lexicon, whether they lie loose or are packed in a zip or tar."""

import tarfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from xllexeme.common.errors import UserError, first_line
from xllexeme.datasets.finding import PACKED_SUFFIXES

# As deep as nltk_data/corpora/omw-1.4/fra/.
_MAX_DEPTH = 4
_MAX_FILE_BYTES = 200 << 20


class _Member(NamedTuple):
    """A file within a package. A loose file is its own only member, and has no name."""

    name: str
    size: int
    read: Callable[[], bytes]


def find_files(copy: Path, is_wanted: Callable[[str], bool]) -> list[Path]:
    """Return the files with wanted names near the root of a copy or, if it has none, the packages there."""
    files = [copy] if copy.is_file() else _near_root(copy)
    loose = [file for file in files if is_wanted(file.name)]
    return loose or [file for file in files if _is_packed(file)]


def contents(files: list[Path], is_wanted: Callable[[str], bool]) -> Iterator[tuple[PurePosixPath, bytes]]:
    """Yield the path and bytes of each wanted file, whether it is one of `files` or packed in one."""
    for file in files:
        try:
            for member in _members(file):
                path = PurePosixPath(file, member.name)
                if not is_wanted(path.name):
                    continue
                if member.size > _MAX_FILE_BYTES:
                    raise ValueError(f"{path.name} is over {_MAX_FILE_BYTES >> 20} MB")
                yield path, member.read()
        except Exception as error:  # Each way of packing raises errors of its own.
            raise UserError(f"cannot read {file}: {first_line(error)}") from error


def _near_root(folder: Path) -> list[Path]:
    paths = []
    for depth in range(1, _MAX_DEPTH + 1):
        paths += sorted(folder.glob("/".join(["*"] * depth)))
    return paths


def _is_packed(file: Path) -> bool:
    return file.name.lower().endswith(PACKED_SUFFIXES)


def _members(file: Path) -> Iterator[_Member]:
    if not _is_packed(file):
        yield _Member("", file.stat().st_size, file.read_bytes)
    elif file.suffix.lower() == ".zip":
        with zipfile.ZipFile(file) as zipped:
            for info in zipped.infolist():
                yield _Member(info.filename, info.file_size, partial(zipped.read, info))
    else:
        with tarfile.open(file, "r|*") as packed:
            for member in packed:
                stream = packed.extractfile(member) if member.isfile() else None
                if stream:
                    yield _Member(member.name, member.size, stream.read)
