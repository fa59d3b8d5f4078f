"""Finding annotated data, which is published as folders and as tar or zip files."""

import glob
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from xllexeme.common.errors import UserError, first_line

PACKED_SUFFIXES = (".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz", ".zip")


@contextmanager
def matching_paths(pattern: str) -> Iterator[list[Path]]:
    """Give the files and folders that a path or wildcard names.

    It may lead into a tar or zip file, as `data.tar.xz/data/*/dev.tsv` does. That is unpacked for as long as
    the context lasts.
    """
    path = Path(pattern).expanduser()
    packed = next((part for part in (path, *path.parents) if _is_packed(part)), None)
    if packed is None:
        yield _expand(path, pattern)
        return
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, packed.name)
        _unpack(packed, folder)
        try:
            yield _expand(folder / path.relative_to(packed), pattern)
        except UserError as error:
            raise UserError(str(error).replace(str(folder), str(packed))) from error


def files_under(folder: Path) -> list[Path]:
    """Return every file below a folder but the hidden ones, such as macOS leaves behind."""
    paths = sorted(folder.rglob("*"))
    return [path for path in paths if path.is_file() and not _is_hidden(path.relative_to(folder))]


def first_existing(*files: Path) -> Path | None:
    """Return the first of several places at which there is a file."""
    return next((file for file in files if file.is_file()), None)


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") for part in path.parts)


def _is_packed(path: Path) -> bool:
    return path.name.lower().endswith(PACKED_SUFFIXES) and path.is_file()


def _unpack(packed: Path, folder: Path) -> None:
    try:
        if packed.suffix.lower() == ".zip":
            shutil.unpack_archive(packed, folder, "zip")
        else:
            with tarfile.open(packed) as archive:
                archive.extractall(folder, filter="data")
    except (EOFError, OSError, tarfile.TarError, zipfile.BadZipFile) as error:
        raise UserError(f"{packed}: cannot be unpacked: {first_line(error)}") from error


def _expand(path: Path, pattern: str) -> list[Path]:
    if path.exists():
        return [path]
    paths = sorted(Path(name) for name in glob.glob(str(path), recursive=True))
    if not paths:
        raise UserError(f"{pattern}: no such file or folder")
    return paths
