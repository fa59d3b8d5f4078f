"""Which files of a folder or a container hold documents."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import islice

from xllexeme.archive.documents import Rejection
from xllexeme.archive.entries import Entry
from xllexeme.archive.formats.registry import readable_formats
from xllexeme.archive.io.file_names import may_be_a_title
from xllexeme.archive.io.tables import parse_table, records
from xllexeme.archive.kinds import (
    DOCUMENTATION,
    METADATA,
    SKIPPED_KINDS,
    UNKNOWN,
    kind_of,
    without_extensions,
)
from xllexeme.archive.layouts import mets_pages, semeval_extras
from xllexeme.archive.listing.companions import companion_tables
from xllexeme.archive.listing.numbering import numbered_files
from xllexeme.archive.listing.twins import find_twins
from xllexeme.archive.metadata.fields import header_names, roles
from xllexeme.archive.metadata.path_dates import date_in_path
from xllexeme.archive.problems import Unreadable, rejection

_ROWS_TRIED = 5
_PROSE_WORDS = 3


@dataclass
class Selection:
    """A selection sorts the files of a folder or a container by what is to be done with them."""

    # The formats of the files to read, by path.
    formats: dict[str, str] = field(default_factory=dict)
    # The pages, by the path of their METS file.
    pages: dict[str, list[str]] = field(default_factory=dict)
    # The metadata tables, by their folder or by the file that they are named after, without its extension.
    tables: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    # For each file that may be a copy, the files that it may be a copy of.
    twins: dict[str, list[str]] = field(default_factory=dict)
    # The files whose last number is no year, though it looks like one.
    numbered: set[str] = field(default_factory=set)
    rejections: list[Rejection] = field(default_factory=list)
    # The paths that are left out on purpose, by the kind of skip.
    skipped: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def select(paths: Collection[str], entry: Entry) -> Selection:
    """Sort files by their names. Only METS files and metadata tables are opened, through `entry`."""
    selection = Selection()
    formats = selection.formats
    tables = []
    for path in paths:
        format = kind_of(path).format
        if format == METADATA:
            tables.append(path)
        elif format == UNKNOWN:
            selection.rejections.append(rejection(path, unsupported()))
        elif format == DOCUMENTATION and _may_be_a_document(path):
            reason = "is named like documentation, but lies in a dated folder: rename it if it is a document"
            selection.rejections.append(rejection(path, Unreadable("bad_name", reason)))
        elif format in SKIPPED_KINDS:
            selection.skipped[format].append(path)
        else:
            formats[path] = format
    _sort_tables(selection, tables, entry)
    _take_companions(selection, entry)
    for path in semeval_extras(formats):
        selection.skipped["semeval_extra"].append(path)
        del formats[path]
    selection.numbered = numbered_files(formats)
    selection.pages = mets_pages([path for path, format in formats.items() if format == "xml"], entry.read)
    pages = set().union(*selection.pages.values())
    selection.twins = find_twins(formats, pages)
    for path in pages:
        del formats[path]
    return selection


def unsupported() -> Unreadable:
    """Return the fault of a file in no known format."""
    return Unreadable("unsupported", f"is not named as {readable_formats()}")


def _may_be_a_document(path: str) -> bool:
    """Say whether a file such as 1950/Licence.txt may be a text with that title."""
    return may_be_a_title(path) and date_in_path(path) is not None


def _sort_tables(selection: Selection, tables: list[str], entry: Entry) -> None:
    """Take the tables as metadata, unless one holds texts of its own."""
    has_other_files = bool(selection.formats)
    names: set[str] = set()
    for path in tables:
        rows = _first_rows_with_texts(path, entry)
        if rows and not has_other_files:
            selection.formats[path] = "table"
            continue
        selection.tables[path.rpartition("/")[0]].append(path)
        if rows:
            names = names or set(map(_bare_name, selection.formats))
        if rows and names.isdisjoint(_bare_name(cell) for row in rows for cell in row):
            reason = "holds texts, but is named as a metadata table: rename it if they are documents"
            selection.rejections.append(rejection(path, Unreadable("bad_name", reason)))
        else:
            selection.skipped[METADATA].append(path)


def _take_companions(selection: Selection, entry: Entry) -> None:
    """Take as metadata each table that is named after a file, unless it holds texts of its own."""
    for name, tables in companion_tables(selection.formats).items():
        for path in tables:
            if not _first_rows_with_texts(path, entry):
                selection.tables[name].append(path)
                selection.skipped[METADATA].append(path)
                del selection.formats[path]


def _first_rows_with_texts(path: str, entry: Entry) -> list[Iterable[str]]:
    """Return the cells of those of a table's first rows that have prose in a text column."""
    try:
        with entry.open(path) as stream:
            table = parse_table(stream, path, entry.options.encoding, header_names(entry.options))
            rows = list(islice(records(table), _ROWS_TRIED))
    except Exception:  # Loading it as metadata will name the fault.
        return []
    columns = roles(table.columns, entry.options).text
    return [row.values() for row in rows if any(len(row[name].split()) >= _PROSE_WORDS for name in columns)]


def _bare_name(path: str) -> str:
    return without_extensions(path.strip().rpartition("/")[2]).lower()
