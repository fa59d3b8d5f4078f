"""Which columns of a vertical file hold the word, its lemma and its part of speech."""

import re
from typing import NamedTuple

LEMPOS = re.compile(r"(?<=.)-[a-z]$")
_DECLARATION = re.compile(r"<!-- #vrt positional-attributes: (.*?) ?-->")
# The position of a column that the file lacks: no line has this many.
_ABSENT = 999
# How many columns after the word are looked at. Further on stand such things as the lemma of its head.
_NEAR = 5

_Rows = list[list[str]]


class Columns(NamedTuple):
    """The columns are the positions of a word, its lemma and its part of speech within a line."""

    word: int
    lemma: int
    pos: int
    # Whether lemmas end in their part of speech, as `horse-n` does.
    is_lempos: bool


def find_columns(head: list[str], chosen: tuple[str, ...]) -> Columns:
    """Return the columns as the user named them, as the file declares them, or as its first lines suggest."""
    rows = [line.rstrip().lower().split("\t") for line in head if "\t" in line and line[0] != "<"]
    counters = _leading_counters(rows)
    rows = [row for row in rows if counters < len(row) and row[counters].isalpha()]
    names = [name.lower().rstrip("/") for name in chosen or _declared_names(head)]
    names = names or ["id"] * counters + _guessed_names([row[counters:] for row in rows])

    def position(usual: tuple[str, ...], default: int = _ABSENT) -> int:
        return next((column for column, name in enumerate(names) if name in usual), default)

    lemma = position(("lemma", "lempos"))
    endings = sum(bool(LEMPOS.search(row[lemma])) for row in rows if lemma < len(row))
    return Columns(
        word=position(("word",), default=0),
        lemma=lemma,
        pos=position(("pos", "tag", "upos")),
        is_lempos=endings > len(rows) / 2,
    )


def _declared_names(head: list[str]) -> list[str]:
    for line in head:
        if declaration := _DECLARATION.match(line):
            return declaration[1].split()
    return []


def _leading_counters(rows: _Rows) -> int:
    """Return how many columns of numbers, such as a text's and a word's, stand before the word."""
    for column in range(_NEAR):
        if sum(cell.isdigit() for cell in _cells(rows, column)) <= 0.9 * len(rows):
            return column
    return 0


def _guessed_names(rows: _Rows) -> list[str]:
    """Name the columns, which differ between corpora, by how each compares with the words."""
    columns = range(1, _NEAR + 1)
    likeness = {column: _times_alike(rows, column) for column in columns}
    least = max(len(rows) / 3, max(likeness.values()) / 2)
    alike = [column for column in columns if likeness[column] > least]
    names = ["word", *("" if column in alike or _is_unused(rows, column) else "pos" for column in columns)]
    if alike:
        # A normalised or lower-cased word begins as the word does too, but keeps its ending.
        names[max(alike, key=lambda column: _times_changed(rows, column))] = "lemma"
    return names


def _times_alike(rows: _Rows, column: int) -> int:
    return sum(row[column].lstrip("|")[:2] == row[0][:2] for row in rows if column < len(row))


def _times_changed(rows: _Rows, column: int) -> int:
    pairs = ((row[0], LEMPOS.sub("", row[column].strip("|"))) for row in rows if column < len(row))
    return sum(word[-2:] != other[-2:] for word, other in pairs if other not in ("", "_", "-"))


def _is_unused(rows: _Rows, column: int) -> bool:
    cells = _cells(rows, column)
    return bool(cells) and not any(character.isalpha() for cell in cells for character in cell)


def _cells(rows: _Rows, column: int) -> list[str]:
    return [row[column] for row in rows if column < len(row)]
