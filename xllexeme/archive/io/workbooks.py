"""The cells of Excel and OpenDocument workbooks, as strings."""

import io
import zipfile
from typing import IO

from python_calamine import CalamineWorkbook

from xllexeme.archive.io.cells import as_string
from xllexeme.archive.options import MEGABYTE
from xllexeme.archive.problems import Unreadable

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
# A workbook is held in memory whole.
_LARGEST = 256 * MEGABYTE
_MOST_CELLS = 20_000_000


def read_sheets(stream: IO[bytes]) -> list[list[list[str]]]:
    """Return the rows of each sheet that has any."""
    data = stream.read(_LARGEST + 1)
    if len(data) > _LARGEST or _unpacked_size(data) > _LARGEST:
        raise Unreadable("too_large", f"is a workbook of over {_LARGEST >> 20} MB unpacked: save it as CSV")
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names]
    if sum(sheet.height * sheet.width for sheet in sheets) > _MOST_CELLS:
        raise Unreadable("too_large", f"is a workbook of over {_MOST_CELLS:,} cells: save it as CSV")
    return [[list(map(as_string, row)) for row in sheet.to_python()] for sheet in sheets if sheet.height]


def _unpacked_size(data: bytes) -> int:
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return len(data)
    with zipfile.ZipFile(io.BytesIO(data)) as parts:
        return sum(part.file_size for part in parts.infolist())
