"""Word lists and spelling tables, as people type them or spreadsheets save them."""

import re

from xllexeme.archive.io.cells import plain
from xllexeme.archive.io.delimited import Row, split_rows
from xllexeme.archive.io.streams import text_lines
from xllexeme.archive.io.tables import SEPARATORS, opened
from xllexeme.archive.io.workbooks import WORKBOOKS, read_sheets
from xllexeme.archive.list_marks import without_list_marks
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
_OF_THE_LIST = re.compile(r"\b(?:words|lemmas|terms|targets|keywords|list)\b", re.IGNORECASE)
_TITLE_ROWS = 10


def read_words(path: str, encoding: str = "utf-8") -> list[str]:
    """Return the distinct words or phrases of a list, in order: one a line, a column, or all on one line."""
    rows = _rows(path, encoding)
    if heading := _word_heading(rows):
        header_row, column = heading
        cells = [row.cells[column] for row in rows[header_row + 1 :] if column < len(row.cells)]
        words = [cell for cell in cells if cell]
    else:
        words = [word for row in rows for word in _words_of(row)]
        if len(words) > len(rows) > 1:
            line = next(row.line for row in rows if len(_filled(row)) > 1)
            raise UserError(
                f"{path}: line {line} has several cells: keep one word a line, or head a column 'word'"
            )
    if not words:
        raise UserError(f"{path}: holds no words")
    return list(dict.fromkeys(words))


def read_pairs(path: str, encoding: str = "utf-8") -> list[tuple[str, str]]:
    """Return old and new spellings from two columns, in that order unless a header says otherwise."""
    rows = [Row(row.line, _two_cells(row.cells)) for row in _rows(path, encoding)]
    first_row, old_column, new_column = _pair_layout(rows)
    pairs: dict[str, str] = {}
    for line, cells, _ in rows[first_row:]:
        if len(cells) <= max(old_column, new_column) or not (cells[old_column] and cells[new_column]):
            raise UserError(f"{path}: line {line} needs an old and a new spelling, as in 'shew,show'")
        old, new = cells[old_column], cells[new_column]
        if pairs.setdefault(old, new) != new:
            raise UserError(f"{path}: line {line} gives {old!r} a second new spelling")
    if not pairs:
        raise UserError(f"{path}: holds no spellings")
    return list(pairs.items())


def _rows(path: str, encoding: str) -> list[Row]:
    """Return the rows that are neither empty nor comments, without empty columns."""
    with opened(path) as stream:
        if path.lower().endswith(WORKBOOKS):
            first_sheet = next(iter(read_sheets(stream)), [])
            rows = [Row(line, cells) for line, cells in enumerate(first_sheet, 1)]
        else:
            limit = ReadOptions().max_document_bytes
            lines = ["\n" if _COMMENT.match(line) else line for line in text_lines(stream, encoding, limit)]
            lines = without_list_marks(lines)
            separator = max(SEPARATORS, key=lambda separator: sum(separator in line for line in lines))
            rows = list(split_rows(iter(lines), separator, width=1, start=1, limit=limit))
    used_columns = {column for row in rows for column, cell in enumerate(row.cells) if cell.strip()}
    kept = []
    for row in rows:
        cells = [" ".join(cell.split()) for column, cell in enumerate(row.cells) if column in used_columns]
        if any(cells):
            kept.append(Row(row.line, cells))
    return kept


def _filled(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell]


def _words_of(row: Row) -> list[str]:
    """Return a row's words. A number beside other cells is a count or a rank."""
    if len(row.cells) == 1:
        return _filled(row)
    return [cell for cell in _filled(row) if not _NUMBER.fullmatch(cell)]


def _word_heading(rows: list[Row]) -> tuple[int, int] | None:
    """Return the row and column of the heading. Lower in a list, `word` or `term` is just a word."""
    for number, row in enumerate(rows[:-1][:_TITLE_ROWS]):
        filled = _filled(row)
        last_cells = rows[-1].cells
        for column, cell in enumerate(row.cells):
            differs_in_case = cell[:1].isupper() and last_cells[0].islower()
            is_set_apart = len(filled) > 1 or cell.endswith(":") or differs_in_case
            if _HEADING.fullmatch(plain(cell)) or (is_set_apart and _DOUBTFUL_HEADING.fullmatch(plain(cell))):
                return number, column
        is_above_gap = rows[number + 1].line > row.line + 1
        # A phrase such as "head of state" is an entry, unless it speaks of the list or stands apart from it.
        is_above_heading = rows[number + 1].cells[0][:1].isupper() and last_cells[0].islower()
        is_titled = filled[0].count(" ") >= 2 and (is_above_heading or _OF_THE_LIST.search(filled[0]))
        is_heading_phrase = is_titled or (is_above_gap and " " in filled[0])
        is_title = is_heading_phrase or ":" in filled[0] or len(last_cells) > 1
        if len(filled) == 1 and not is_title:
            break
    return None


def _pair_layout(rows: list[Row]) -> tuple[int, int, int]:
    """Return the first row of spellings, the column of the old ones and the column of the new."""
    for number, row in enumerate(rows[:_TITLE_ROWS]):
        old = [column for column, cell in enumerate(row.cells) if _OLD.fullmatch(plain(cell))]
        new = [column for column, cell in enumerate(row.cells) if _NEW.fullmatch(plain(cell))]
        if old and new:
            return number + 1, old[0], new[0]
    below_titles = next((number for number, row in enumerate(rows) if len(_filled(row)) > 1), 0)
    return below_titles, 0, 1


def _two_cells(cells: list[str]) -> list[str]:
    """Split a typed line, `shew -> show` or `shew show`."""
    if len(cells) > 1:
        return cells
    halves = _ARROW.split(cells[0]) if _ARROW.search(cells[0]) else cells[0].split()
    return halves if len(halves) == 2 else cells
