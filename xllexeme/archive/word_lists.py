"""Word lists and spelling tables, as people type them or spreadsheets save them."""

import re

from xllexeme.archive.io.delimited import split_rows
from xllexeme.archive.io.streams import text_lines
from xllexeme.archive.io.tables import SEPARATORS, opened
from xllexeme.archive.io.workbooks import WORKBOOKS, read_sheets
from xllexeme.archive.metadata.fields import plain
from xllexeme.archive.options import ReadOptions
from xllexeme.common.errors import UserError

_HEADING = re.compile("(target|stop|head)?(word|lemma)s?|wordlist|targets")
# As likely to be words as headings, unless they are set apart.
_DOUBTFUL_HEADING = re.compile("(term|keyword|target|exclude)s?")
_OLD = re.compile("from|(old|historical|original|variant|source)(spelling|form|word)?s?|spelling")
_NEW = re.compile("to|(new|modern|normali[sz]ed|standard|target|replacement)(spelling|form|word)?s?")
_ARROW = re.compile(r"\s*(?:->|=>|→|=)\s*")
_NUMBER = re.compile(r"[-+]?[\d.,]+%?")
_COMMENT = re.compile(r"#+\s|sep=|```")
_TITLE_ROWS = 10

Rows = list[tuple[int, list[str]]]


def read_words(path: str, encoding: str = "utf-8") -> list[str]:
    """The distinct words or phrases of a list, in order: one a line, one column, or all on one line."""
    rows = _rows(path, encoding)
    words = [
        cell
        for _, cells in rows
        for cell in cells
        if cell and not (len(cells) > 1 and _NUMBER.fullmatch(cell))
    ]
    if header := _word_header(rows):
        top, column = header
        words = [cells[column] for _, cells in rows[top + 1 :] if column < len(cells) and cells[column]]
    elif len(words) > len(rows) > 1:
        line = next(line for line, cells in rows if sum(map(bool, cells)) > 1)
        raise UserError(
            f"{path}: line {line} has several cells: keep one word a line, or head a column 'word'"
        )
    if not words:
        raise UserError(f"{path}: holds no words")
    return list(dict.fromkeys(words))


def read_pairs(path: str, encoding: str = "utf-8") -> list[tuple[str, str]]:
    """Old and new spellings from two columns, in that order unless a header says otherwise."""
    rows = [(line, _two_cells(cells)) for line, cells in _rows(path, encoding)]
    old, new = 0, 1
    for top, (_, cells) in enumerate(rows[:_TITLE_ROWS]):
        olds, news = ([n for n, c in enumerate(cells) if name.fullmatch(plain(c))] for name in (_OLD, _NEW))
        if olds and news:
            old, new, rows = olds[0], news[0], rows[top + 1 :]
            break
    else:
        rows = rows[next((top for top, (_, cells) in enumerate(rows) if sum(map(bool, cells)) > 1), 0) :]
    pairs: dict[str, str] = {}
    for line, cells in rows:
        if len(cells) <= max(old, new) or not (cells[old] and cells[new]):
            raise UserError(f"{path}: line {line} needs an old and a new spelling, as in 'shew,show'")
        if pairs.setdefault(cells[old], cells[new]) != cells[new]:
            raise UserError(f"{path}: line {line} gives {cells[old]!r} a second new spelling")
    if not pairs:
        raise UserError(f"{path}: holds no spellings")
    return list(pairs.items())


def _rows(path: str, encoding: str) -> Rows:
    """The numbered rows that are neither empty nor comments, without empty columns."""
    with opened(path) as stream:
        if path.lower().endswith(WORKBOOKS):
            grid = list(enumerate(next(iter(read_sheets(stream)), []), 1))
        else:
            limit = ReadOptions().max_document_bytes
            lines = ["\n" if _COMMENT.match(line) else line for line in text_lines(stream, encoding, limit)]
            separator = max(SEPARATORS, key=lambda separator: sum(separator in line for line in lines))
            grid = [(row.line, row.cells) for row in split_rows(iter(lines), separator, 1, 1, limit)]
    rows = [(line, [" ".join(cell.split()) for cell in cells]) for line, cells in grid]
    used = {column for _, cells in rows for column, cell in enumerate(cells) if cell}
    return [(line, [c for n, c in enumerate(cells) if n in used]) for line, cells in rows if any(cells)]


def _word_header(rows: Rows) -> tuple[int, int] | None:
    """The row and column of the heading. Lower in a list, `word` or `term` is just a word."""
    for top, (_, cells) in enumerate(rows[:-1][:_TITLE_ROWS]):
        filled = [cell for cell in cells if cell]
        for column, cell in enumerate(cells):
            is_set_apart = (
                len(filled) > 1 or cell.endswith(":") or (cell[:1].isupper() and rows[-1][1][0].islower())
            )
            if _HEADING.fullmatch(plain(cell)) or (is_set_apart and _DOUBTFUL_HEADING.fullmatch(plain(cell))):
                return top, column
        is_spaced = rows[top + 1][0] > rows[top][0] + 1
        is_long = filled[0].count(" ") + is_spaced > 1 or ":" in filled[0]
        is_title = is_long or len(rows[-1][1]) > 1
        if len(filled) == 1 and not is_title:
            break
    return None


def _two_cells(cells: list[str]) -> list[str]:
    """Split a typed line, `shew -> show` or `shew show`."""
    if len(cells) > 1:
        return cells
    halves = _ARROW.split(cells[0]) if _ARROW.search(cells[0]) else cells[0].split()
    return halves if len(halves) == 2 else cells
