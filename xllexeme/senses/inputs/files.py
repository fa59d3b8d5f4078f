"""One of the user's files, as lines, records or XML."""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from typing import IO, Any

from xllexeme.archive.entries import Entry, Opener
from xllexeme.archive.formats.json_values import loads
from xllexeme.archive.formats.markup import Element, parse
from xllexeme.archive.formats.records import flatten
from xllexeme.archive.io.streams import Meter, decode, open_location
from xllexeme.archive.io.tables import parse_table, records
from xllexeme.archive.io.workbooks import WORKBOOKS
from xllexeme.archive.kinds import kind_of
from xllexeme.archive.metadata.fields import matching
from xllexeme.archive.options import ReadOptions, codec
from xllexeme.archive.problems import Unreadable, explain
from xllexeme.common.errors import UserError
from xllexeme.senses.targets import MARK

Record = dict[str, str]
MAX_MEGABYTES = 256
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"')


class File:
    """A file that is read whole, and unpacked if its name says so. The path "-" is standard input."""

    def __init__(self, path: str, encoding: str = "utf-8") -> None:
        self.path = path
        self._options = ReadOptions(encoding=encoding, max_document_mb=MAX_MEGABYTES)
        try:
            self._data = self._entry(path, _open).read()
        except FileNotFoundError:
            raise UserError(f"{path}: no such file") from None
        except Exception as error:
            raise self._fault(error) from error
        self.head = self._data[:1024].decode(codec(encoding), "ignore")
        self._format = "json" if _JSON.match(self.head) else kind_of(path).format

    @cached_property
    def lines(self) -> list[str]:
        """The file's lines, without their ends."""
        try:
            return re.split(r"\r\n?|\n", decode(self._data, self._options.encoding))
        except (UnicodeError, Unreadable) as error:
            raise self._fault(error) from error

    def records(self, needed: tuple[str, ...], others: tuple[str, ...] = ()) -> list[Record] | None:
        """Return JSON objects, or the rows of a table with a `needed` column. Plain lines give None."""
        try:
            if self._format in ("json", "jsonl"):
                return [flatten(row if isinstance(row, dict) else {}) for row in self._json()]
            table = parse_table(io.BytesIO(self._data), self.path, self._options.encoding, needed + others)
            # A sentence may begin with a column's name and a comma, but no header has a mark.
            if matching(table.columns, needed) and not any(map(MARK.search, table.columns)):
                return list(records(table))
        except Exception as error:
            raise self._fault(error) from error
        name = self.path.lower()
        if name.endswith(WORKBOOKS) or (name.endswith(".csv") and len(table.columns) > 1):
            raise UserError(f"{self.path}: needs a header with a column named {needed[0]}")
        return None

    def xml(self) -> Element:
        """Parse the file as XML, and return its root."""
        try:
            return parse(self._entry("-", lambda _: io.BytesIO(self._data)))
        except (UnicodeError, Unreadable) as error:
            raise self._fault(error) from error

    def _json(self) -> Iterator[Any]:
        if self.head.lstrip().startswith("["):
            yield from loads("\n".join(self.lines).encode())
            return
        for number, line in enumerate(self.lines, 1):
            try:
                if line.strip():
                    yield loads(line.encode())
            except Unreadable:
                raise UserError(f"line {number} is not valid JSON") from None

    def _entry(self, path: str, opener: Opener) -> Entry:
        return Entry(path, opener, self._options, Meter(self._options.max_unpack_ratio))

    def _fault(self, error: Exception) -> UserError:
        if type(error) is UserError:
            return UserError(f"{self.path}: {str(error).removeprefix(f'{self.path}: ')}")
        problem = explain(error)
        if problem.kind == "too_large":
            return UserError(f"{self.path}: is over the limit of {MAX_MEGABYTES} MB: split it")
        return UserError(f"{self.path}: {problem}")


def cell(row: Record, names: tuple[str, ...]) -> str:
    """Return the trimmed value of a row's first column that has one of the names, or else nothing."""
    return next((row[name].strip() for name in matching(row, names)), "")


def _open(path: str) -> AbstractContextManager[IO[bytes]]:
    return nullcontext(sys.stdin.buffer) if path == "-" else open_location(path)
