"""Finding annotated data, which is published as folders and as tar or zip files."""

import glob
import json
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from xllexeme.archive.io.delimited import split_unquoted_rows
from xllexeme.archive.io.streams import text_lines
from xllexeme.archive.io.tables import opened, parse_table
from xllexeme.archive.options import ReadOptions
from xllexeme.common.errors import UserError, first_line

_PACKED = (".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz", ".zip")


@contextmanager
def matching(pattern: str) -> Iterator[list[Path]]:
    """What a path or wildcard names. It may lead into a tar or zip file: `data.tar.xz/data/*/dev.tsv`."""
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
    """Every file but the hidden ones, such as macOS leaves behind."""
    files = (file for file in sorted(folder.rglob("*")) if file.is_file())
    return [f for f in files if not any(part.startswith(".") for part in f.relative_to(folder).parts)]


def read_lines(file: Path) -> list[str]:
    with opened(str(file)) as stream:
        return list(text_lines(stream, "utf-8", ReadOptions().max_document_bytes))


def read_cells(file: Path) -> list[tuple[int, list[str]]]:
    """The line number and cells of each row of a tab-separated file that has no header."""
    rows = split_unquoted_rows(iter(read_lines(file)), 1)
    return [(row.line, _trimmed(row.cells)) for row in rows if any(map(str.strip, row.cells))]


def read_rows(file: Path, required: Collection[str]) -> list[tuple[int, dict[str, str]]]:
    """The line number and fields of each row of a table."""
    with opened(str(file)) as stream:
        columns, lazy_rows = parse_table(stream, str(file), "utf-8", required)
        rows = list(lazy_rows)
    if absent := [name for name in required if name not in columns]:
        raise UserError(f"{file}: has no column {absent[0]!r}")
    for row in rows:
        if row.problem:
            raise UserError(f"{file}: line {row.line}: {row.problem}")
    return [(row.line, dict(zip(columns, row.cells, strict=True))) for row in rows]


def read_objects(file: Path) -> list[tuple[int, Any]]:
    """The items of a JSON array, each with the line on which it begins."""
    text, decoder, found = "".join(read_lines(file)), json.JSONDecoder(), []
    with located(file, 1):
        if not isinstance(items := json.loads(text), list):
            raise ValueError("expected a JSON array")
    line, counted, position = 1, 0, text.index("[") + 1
    for item in items:
        while text[position] in ", \t\n":
            position += 1
        line, counted = line + text.count("\n", counted, position), position
        found.append((line, item))
        position = decoder.raw_decode(text, position)[1]
    return found


@contextmanager
def located(file: Path, line: int) -> Iterator[None]:
    """Report a fault in one record with its file and line."""
    try:
        yield
    except json.JSONDecodeError as error:
        raise UserError(f"{file}: line {error.lineno}: not JSON: {error.msg}") from error
    except KeyError as error:
        raise UserError(f"{file}: line {line}: has no field {error}") from error
    except (TypeError, ValueError) as error:
        raise UserError(f"{file}: line {line}: {first_line(error)}") from error


def _is_packed(path: Path) -> bool:
    return path.name.lower().endswith(_PACKED) and path.is_file()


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
    if paths := [path] if path.exists() else sorted(map(Path, glob.glob(str(path), recursive=True))):
        return paths
    raise UserError(f"{pattern}: no such file or folder")


def _trimmed(cells: list[str]) -> list[str]:
    """Without what a spreadsheet adds: empty columns on the right, and quotation marks around every cell."""
    cells = cells[: max(number for number, cell in enumerate(cells, 1) if cell.strip())]
    quoted = all(len(cell) > 1 and cell[0] == cell[-1] == '"' for cell in cells)
    return [cell[1:-1] for cell in cells] if quoted else cells
