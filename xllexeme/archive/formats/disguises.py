"""Files of other formats that were saved as `.txt`, known by their first lines."""

import re
from collections.abc import Callable, Iterator

from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.formats import conllu, jsonl, table, vertical
from xllexeme.archive.formats.plain.word_tags import is_conllu, is_vertical
from xllexeme.archive.io.cells import plain
from xllexeme.archive.metadata.fields import DATE, ID, TEXT
from xllexeme.archive.options import ReadOptions

_JSON_OBJECT = re.compile(r'\{ ?"[^"\n]+": ?["\d\[{tfn-]')
_LONGEST_COLUMN_NAME = 40
# On average, in a file of a word a line.
_LONGEST_CELL = 100


def reader_of(head: str, options: ReadOptions) -> Callable[[Entry], Iterator[Found]] | None:
    """Return the reader of the format that a text which begins so is in, or None if it is plain text."""
    if _JSON_OBJECT.match(head):
        return jsonl.read
    if _is_table(head, options):
        return table.read
    if "\t" not in head or head.count("\t") * _LONGEST_CELL < len(head):
        return None
    if is_conllu(head):
        return conllu.read
    return vertical.read if is_vertical(head) else None


def _is_table(head: str, options: ReadOptions) -> bool:
    """Return whether the first line names two of a text, a date and an id, as a table's header does."""
    first, _, rest = head.partition("\n")
    separator = next((separator for separator in "\t;|," if separator in first), None)
    if separator is None or separator not in rest:
        return False
    cells = first.split(separator)
    if any(len(cell) > _LONGEST_COLUMN_NAME for cell in cells):
        return False
    names = set(map(plain, cells))
    usual = ((TEXT, options.text_field), (DATE, options.date_field), (ID, options.id_field))
    return sum(not names.isdisjoint([plain(chosen)] if chosen else role) for role, chosen in usual) >= 2
