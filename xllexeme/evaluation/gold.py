"""Files of the change scores that people gave to words."""

import csv
import math
from pathlib import Path

from xllexeme.common.errors import UserError
from xllexeme.datasets.files import faults_at, read_lines


def read_gold(file: Path, column: int = 1) -> dict[str, float]:
    """Return each word's number in `column`, from rows with or without a header. A blank is left out."""
    gold: dict[str, float] = {}
    for place, (line, cells) in enumerate(_rows(file)):
        with faults_at(file, line):
            word = cells[0].strip()
            if len(cells) <= column or not word:
                raise UserError("expected a word and its score")
            if word in gold:
                raise UserError(f"{word!r} has a second score")
            is_header = place == 0 and not any(map(str.isdigit, cells[column]))
            if not is_header:
                gold[word] = read_number(cells[column])
    if not gold:
        raise UserError(f"{file}: holds no scores")
    return {word: score for word, score in gold.items() if not math.isnan(score)}


def read_number(cell: str) -> float:
    """Read a number with a decimal point or comma. A blank cell gives NaN."""
    if not cell.strip():
        return math.nan
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        raise UserError(f"expected a number, not {cell!r}") from None


def _rows(file: Path) -> list[tuple[int, list[str]]]:
    """Return the line number and cells of each row that is not blank."""
    lines = read_lines(file)
    text = "".join(lines)
    separator = next((mark for mark in "\t;," if mark in text), "\t")
    rows = enumerate(csv.reader(lines, delimiter=separator), 1)
    return [(line, cells) for line, cells in rows if "".join(cells).strip()]
