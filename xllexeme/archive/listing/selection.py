"""Which files of a folder or a container hold documents."""

from collections import defaultdict
from collections.abc import Callable, Collection
from typing import NamedTuple

from xllexeme.archive.documents import Rejection
from xllexeme.archive.formats.registry import readable_formats
from xllexeme.archive.kinds import IGNORED, METADATA, UNKNOWN, kind_of
from xllexeme.archive.layouts import mets_pages, semeval_extras
from xllexeme.archive.problems import Unreadable, rejection


class Selection(NamedTuple):
    """A selection sorts the files of a folder or a container by what is to be done with them."""

    formats: dict[str, str]  # of the files to read, by path
    pages: dict[str, list[str]]  # by the path of their METS file
    tables: dict[str, list[str]]  # metadata tables, by folder
    rejections: list[Rejection]


def select(paths: Collection[str], read: Callable[[str], bytes]) -> Selection:
    """Sort files by their names. Only METS files are opened, through `read`, to find their pages."""
    formats = {}
    tables = defaultdict(list)
    rejections = []
    for path in paths:
        format = kind_of(path).format
        if format == METADATA:
            tables[path.rpartition("/")[0]].append(path)
        elif format == UNKNOWN:
            problem = Unreadable("unsupported", f"is not named as {readable_formats()}")
            rejections.append(rejection(path, problem))
        elif format != IGNORED:
            formats[path] = format
    pages = mets_pages([path for path, format in formats.items() if format == "xml"], read)
    for path in semeval_extras(formats).union(*pages.values()):
        del formats[path]
    return Selection(formats, pages, dict(tables), rejections)
