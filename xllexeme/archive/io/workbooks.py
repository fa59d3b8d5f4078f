"""The cells of Excel and OpenDocument workbooks, as strings."""

import io
import re
import zipfile
from datetime import datetime, time, timedelta
from itertools import chain
from typing import IO, Any

from python_calamine import CalamineWorkbook

from xllexeme.archive.io.cells import as_string
from xllexeme.archive.options import MEGABYTE
from xllexeme.archive.problems import Unreadable

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
# A workbook is held in memory whole.
_LARGEST = 256 * MEGABYTE
_MOST_CELLS = 20_000_000
_SETTINGS = "xl/workbook.xml"
_STYLES = "xl/styles.xml"
_FROM_1904 = re.compile(rb"date1904=.(?:1|true)")
_DAY_SECONDS = 86_400


def read_sheets(stream: IO[bytes]) -> list[list[list[str]]]:
    """Return the rows of each sheet that has any."""
    data = stream.read(_LARGEST + 1)
    if len(data) > _LARGEST or _unpacked_size(data) > _LARGEST:
        raise Unreadable("too_large", f"is a workbook of over {_LARGEST >> 20} MB unpacked: save it as CSV")
    sheets = _values(data)
    if any(type(value) is time for sheet in sheets for row in sheet for value in row):
        _restore_early_dates(sheets, data)
    return [[list(map(as_string, row)) for row in sheet] for sheet in sheets]


def _values(data: bytes) -> list[list[list[Any]]]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names]
    if sum(sheet.height * sheet.width for sheet in sheets) > _MOST_CELLS:
        raise Unreadable("too_large", f"is a workbook of over {_MOST_CELLS:,} cells: save it as CSV")
    return [sheet.to_python() for sheet in sheets if sheet.height]


def _restore_early_dates(sheets: list[list[list[Any]]], data: bytes) -> None:
    """Mend the negative day numbers that calamine gives as times. Without styles, it gives the numbers."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return
    unstyled = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as parts, zipfile.ZipFile(unstyled, "w") as copy:
        if _SETTINGS not in parts.namelist():
            return
        epoch = datetime(1904, 1, 1) if _FROM_1904.search(parts.read(_SETTINGS)) else datetime(1899, 12, 30)
        for name in set(parts.namelist()):
            copy.writestr(name, b"<styleSheet></styleSheet>" if name == _STYLES else parts.read(name))
    earliest = (datetime.min - epoch).days
    rows = chain.from_iterable(sheets)
    for row, numbers in zip(rows, chain.from_iterable(_values(unstyled.getvalue())), strict=True):
        for column, number in enumerate(numbers):
            if type(row[column]) is time and isinstance(number, int | float) and earliest <= number < 0:
                row[column] = epoch + timedelta(seconds=round(number * _DAY_SECONDS))


def _unpacked_size(data: bytes) -> int:
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return len(data)
    with zipfile.ZipFile(io.BytesIO(data)) as parts:
        return sum(part.file_size for part in parts.infolist())
