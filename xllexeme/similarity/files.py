"""Sentence pairs, dictionaries and passages, as people type them or spreadsheets save them."""

import math
import re
import sys
import unicodedata
from contextlib import nullcontext
from typing import NamedTuple

from xllexeme.archive.io.delimited import Row, split_rows
from xllexeme.archive.io.streams import text_lines
from xllexeme.archive.io.tables import SEPARATORS, opened
from xllexeme.archive.io.workbooks import WORKBOOKS, read_sheets
from xllexeme.archive.metadata.fields import plain
from xllexeme.archive.options import ReadOptions
from xllexeme.common.errors import UserError
from xllexeme.common.progress import log

_NUMBERED = re.compile(
    "(sentence|sent|text|passage|question|s)([12ab]|one|two)|(first|second|left|right)(sentence|text)"
)
_SIDE = re.compile("(source|target|src|tgt|original|translation|english)(sentence|text|word)?|sentence|eng?")
_RATING = re.compile("(gold|human|similarity)?(score|rating|label|similarity)|gold|sim")
_PASSAGE = re.compile("(passage|sentence|text)s?|query|queries")
_PREAMBLE = re.compile(r"(sep=.|```\w*|#+ [^\t]*|\s*)\n")
_REMEDY = "put one tab between two sentences, or head the columns sentence1 and sentence2"
_TITLE_ROWS = 10
_LIMIT = ReadOptions().max_document_bytes


class Pair(NamedTuple):
    line: int
    first: str
    second: str
    # NaN if the file has a column of ratings, but no number in it on this line.
    rating: float | None = None


def read_pairs(path: str, encoding: str = "utf-8") -> list[Pair]:
    """Two sentences a line, with a rating on every line or on none. A header may name other columns."""
    rows, columns = _below_header(path, _rows(path, encoding))
    if not rows:
        raise UserError(f"{path}: holds no sentence pairs")
    is_rated = not columns and all(len(row.cells) == 3 and _is_number(row.cells[2]) for row in rows[:2])
    first, second, rating, width = columns or (0, 1, 2 if is_rated else None, 2 + is_rated)
    pairs = []
    for line, cells, problem in rows:
        place = f"{path}: line {line}"
        if problem or not max(first, second) < len(cells) <= width:
            found = "no tab" if len(cells) == 1 else f"{len(cells)} cells"
            raise UserError(f"{place}: {problem or f'it has {found}'}: {_REMEDY}")
        if not (cells[first] and cells[second]):
            raise UserError(f"{place}: the {'second' if cells[first] else 'first'} sentence is empty")
        given = "" if rating is None else "".join(cells[rating : rating + 1])
        if is_rated and not _is_number(given):
            raise UserError(f"{place}: it lacks the number that the first lines have in their third cell")
        pairs.append(Pair(line, cells[first], cells[second], None if rating is None else _number(given)))
    return pairs


def read_dictionary(path: str, encoding: str = "utf-8") -> dict[str, list[str]]:
    """A word and its translations on each line. A word may have several lines."""
    entries: dict[str, list[str]] = {}
    for line, cells, _ in _below_header(path, _rows(path, encoding, is_prose=False))[0]:
        word, *translations = cells[0].split() if len(cells) == 1 else cells
        if not word or not any(translations):
            raise UserError(f"{path}: line {line} needs a word and then its translation")
        entries.setdefault(word, []).extend(filter(None, translations))
    if not entries:
        raise UserError(f"{path}: holds no dictionary entries")
    return entries


def read_passages(path: str, encoding: str = "utf-8") -> dict[int, str]:
    """One passage a line, by line number."""
    if path.lower().endswith((".csv", *WORKBOOKS)):
        rows = [(line, " ".join(cells).strip()) for line, cells, _ in _rows(path, encoding)]
    else:
        rows = [(line, text.strip()) for line, text in enumerate(read_lines(path, encoding), 1)]
    passages = [(line, text) for line, text in rows if text]
    if len(passages) > 1 and _PASSAGE.fullmatch(plain(passages[0][1])):
        del passages[0]
    if not passages:
        raise UserError(f"{path}: holds no passages")
    return dict(passages)


def read_lines(path: str, encoding: str = "utf-8") -> list[str]:
    """`-` is standard input."""
    with nullcontext(sys.stdin.buffer) if path == "-" else opened(path) as stream:
        return list(text_lines(stream, encoding, _LIMIT))


def _rows(path: str, encoding: str, is_prose: bool = True) -> list[Row]:
    """The rows that hold anything, without a spreadsheet's empty columns."""
    if path.lower().endswith(WORKBOOKS):
        with opened(path) as stream:
            rows = [Row(*row) for row in enumerate(next(filter(None, read_sheets(stream)), []), 1)]
    else:
        lines = read_lines(path, encoding)
        rows = _split(lines, "\t")
        if not any("\t" in line for line in lines):
            is_doubtful = is_prose and not path.lower().endswith(".csv")
            others = (own for own in SEPARATORS[:0:-1] if _is_separator(own, lines, is_doubtful))
            rows = _split(lines, next(others, "\t"))
    rows = [Row(line, [cell.strip() for cell in cells], problem) for line, cells, problem in rows]
    used = {column for row in rows for column, cell in enumerate(row.cells) if cell}
    kept = used if len(used) > 1 else {0, 1, *used}
    return [
        row._replace(cells=[cell for column, cell in enumerate(row.cells) if column in kept])
        for row in rows
        if any(row.cells)
    ]


def _split(lines: list[str], separator: str) -> list[Row]:
    top = next((n for n, line in enumerate(lines) if not _PREAMBLE.fullmatch(line)), len(lines))
    body = (line if line.strip() != "```" else "\n" for line in lines[top:])
    return list(split_rows(body, separator, 2, top + 1, _LIMIT))


def _is_separator(mark: str, lines: list[str], is_doubtful: bool) -> bool:
    """A comma or a semicolon may be a sentence's own, and is then followed by a space."""
    rows = [row.cells for row in _split(lines, mark) if any(map(str.strip, row.cells))]
    if any(map(_columns, rows[:_TITLE_ROWS])):
        return True
    if is_doubtful:
        tight = sum(bool(re.search(rf"[{mark}][^\s\d]", line)) for line in lines)
        return {len(cells) for cells in rows} == {2} and 1 < len(rows) <= tight
    return 2 * sum(len(cells) == 1 for cells in rows) < len(rows)


def _below_header(path: str, rows: list[Row]) -> tuple[list[Row], tuple[int, int, int | None, int] | None]:
    for top, row in enumerate(rows[:_TITLE_ROWS]):
        if columns := _columns(row.cells):
            log.info("%s: line %d is taken for a header", path, row.line)
            return [below for below in rows[top + 1 :] if below.cells != row.cells], columns
        if sum(map(bool, row.cells)) > 1:
            break
    return rows, None


def _columns(cells: list[str]) -> tuple[int, int, int | None, int] | None:
    """If this is a header: the columns of the two sentences and of the rating, and how many there are."""
    names = [plain(cell) for cell in cells]
    numbered, sides = (
        [n for n, own in enumerate(names) if kind.fullmatch(own)] for kind in (_NUMBERED, _SIDE)
    )
    texts = numbered or sides
    if len(texts) == 1:
        texts = sorted({*texts, *(column for column, name in enumerate(names) if _is_language(name))})
    if len(texts) != 2 or names[texts[0]] == names[texts[1]]:
        return None
    rating = next((column for column, name in enumerate(names) if _RATING.fullmatch(name)), None)
    return texts[0], texts[1], rating, len(cells)


def _is_language(name: str) -> bool:
    import pycountry

    found = (pycountry.languages.get(**{field: name}) for field in ("name", "alpha_2", "alpha_3"))
    return any(hasattr(language, "alpha_2") for language in found)


def _number(cell: str) -> float:
    try:
        return float(unicodedata.normalize("NFKC", cell).replace(",", "."))
    except ValueError:
        return math.nan


def _is_number(cell: str) -> bool:
    return math.isfinite(_number(cell))
