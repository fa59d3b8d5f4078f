"""Recognise the header of a file of sentence pairs, and the columns that it names."""

import re
from typing import NamedTuple

import pycountry

from xllexeme.archive.io.cells import plain
from xllexeme.archive.io.delimited import Row
from xllexeme.common.progress import log

# A header is sought in this many rows, since a title may stand above it.
TITLE_ROWS = 10
_NUMBERED = re.compile(
    "(sentence|sent|text|passage|question|s)([12ab]|one|two)|(first|second|left|right)(sentence|text)"
)
_SIDE = re.compile("(source|target|src|tgt|original|translation|english)(sentence|text|word)?|sentence|eng?")
_RATING = re.compile("(gold|human|similarity)?(score|rating|label|similarity)|gold|sim")


class Layout(NamedTuple):
    """A layout has the columns of the two sentences and of the rating, and the number of all columns."""

    first: int
    second: int
    rating: int | None
    width: int


def header_in(cells: list[str]) -> Layout | None:
    """Return the layout that these cells name, or None if they are no header."""
    names = [plain(cell) for cell in cells]
    texts = _columns_named(_NUMBERED, names) or _columns_named(_SIDE, names)
    if len(texts) == 1:
        languages = [column for column, name in enumerate(names) if _is_language(name)]
        texts = sorted({*texts, *languages})
    if len(texts) != 2:
        return None
    first, second = texts
    if names[first] == names[second]:
        return None
    ratings = _columns_named(_RATING, names)
    return Layout(first, second, ratings[0] if ratings else None, len(cells))


def below_header(path: str, rows: list[Row]) -> tuple[list[Row], Layout | None]:
    """Return the rows without any title, header or repeat of the header, and the header's layout."""
    for number, row in enumerate(rows[:TITLE_ROWS]):
        if layout := header_in(row.cells):
            log.info("%s: line %d is taken for a header", path, row.line)
            return [below for below in rows[number + 1 :] if below.cells != row.cells], layout
        filled = [cell for cell in row.cells if cell]
        if len(filled) > 1:
            break
    return rows, None


def _columns_named(pattern: re.Pattern[str], names: list[str]) -> list[int]:
    return [column for column, name in enumerate(names) if pattern.fullmatch(name)]


def _is_language(name: str) -> bool:
    """Tell whether this is the name or code of a language that is common enough to have a two-letter code."""
    found = (pycountry.languages.get(**{field: name}) for field in ("name", "alpha_2", "alpha_3"))
    return any(hasattr(language, "alpha_2") for language in found)
