"""Read sentence pairs, dictionaries and passages, as people type them or spreadsheets save them."""

import math
import re
import unicodedata
from typing import NamedTuple

from xllexeme.archive.io.cells import plain
from xllexeme.archive.io.delimited import Row
from xllexeme.archive.io.workbooks import WORKBOOKS
from xllexeme.common.errors import UserError
from xllexeme.similarity.headers import Layout, below_header
from xllexeme.similarity.rows import read_lines, read_rows

_PASSAGE_HEADER = re.compile("(passage|sentence|text)s?|query|queries")
_REMEDY = "put one tab between two sentences, or head the columns sentence1 and sentence2"
# A file without a header has one of these two.
_UNRATED = Layout(first=0, second=1, rating=None, width=2)
_RATED = Layout(first=0, second=1, rating=2, width=3)


class Pair(NamedTuple):
    """A pair has two sentences, and the number of the line that they were read from."""

    line: int
    first: str
    second: str
    # NaN if the file has a column of ratings, but no number in it on this line.
    rating: float | None = None


def read_pairs(path: str, encoding: str = "utf-8") -> list[Pair]:
    """Read two sentences a line, with a rating on every line or on none. A header may name other columns."""
    rows, header = below_header(path, read_rows(path, encoding))
    if not rows:
        raise UserError(f"{path}: holds no sentence pairs")
    must_be_rated = not header and all(map(_looks_rated, rows[:2]))
    layout = header or (_RATED if must_be_rated else _UNRATED)
    pairs = []
    for row in rows:
        place = f"{path}: line {row.line}"
        _check_sentences(row, layout, place)
        if must_be_rated and not _looks_rated(row):
            raise UserError(f"{place}: it lacks the number that the first lines have in their third cell")
        pairs.append(Pair(row.line, row.cells[layout.first], row.cells[layout.second], _rating(row, layout)))
    return pairs


def read_dictionary(path: str, encoding: str = "utf-8") -> dict[str, list[str]]:
    """Read a word and its translations from each line. A word may have several lines."""
    rows, _ = below_header(path, read_rows(path, encoding, is_prose=False))
    entries: dict[str, list[str]] = {}
    for row in rows:
        cells = row.cells[0].split() if len(row.cells) == 1 else row.cells
        word, *translations = cells
        if not word or not any(translations):
            raise UserError(f"{path}: line {row.line} needs a word and then its translation")
        entries.setdefault(word, []).extend(filter(None, translations))
    if not entries:
        raise UserError(f"{path}: holds no dictionary entries")
    return entries


def read_passages(path: str, encoding: str = "utf-8") -> dict[int, str]:
    """Read one passage a line, and return them by their lines' numbers."""
    if path.lower().endswith((".csv", *WORKBOOKS)):
        lines = {row.line: " ".join(row.cells) for row in read_rows(path, encoding)}
    else:
        lines = dict(enumerate(read_lines(path, encoding), 1))
    passages = {line: text.strip() for line, text in lines.items() if text.strip()}
    if not passages:
        raise UserError(f"{path}: holds no passages")
    first_line = min(passages)
    if len(passages) > 1 and _PASSAGE_HEADER.fullmatch(plain(passages[first_line])):
        del passages[first_line]
    return passages


def _check_sentences(row: Row, layout: Layout, place: str) -> None:
    if row.problem:
        raise UserError(f"{place}: {row.problem}: {_REMEDY}")
    if not max(layout.first, layout.second) < len(row.cells) <= layout.width:
        found = "no tab" if len(row.cells) == 1 else f"{len(row.cells)} cells"
        raise UserError(f"{place}: it has {found}: {_REMEDY}")
    if not row.cells[layout.first]:
        raise UserError(f"{place}: the first sentence is empty")
    if not row.cells[layout.second]:
        raise UserError(f"{place}: the second sentence is empty")


def _looks_rated(row: Row) -> bool:
    return len(row.cells) == _RATED.width and math.isfinite(_number(row.cells[-1]))


def _rating(row: Row, layout: Layout) -> float | None:
    if layout.rating is None:
        return None
    return _number(row.cells[layout.rating]) if layout.rating < len(row.cells) else math.nan


def _number(cell: str) -> float:
    try:
        return float(unicodedata.normalize("NFKC", cell).replace(",", "."))
    except ValueError:
        return math.nan
