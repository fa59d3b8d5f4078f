"""What a benchmark asks: words to rank by change, and the ranking that people gave."""

import csv
import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from xllexeme.common.errors import UserError
from xllexeme.datasets.examples import Usage
from xllexeme.datasets.files import located, read_lines

if TYPE_CHECKING:
    from xllexeme.evaluation.systems import VectorModel

SCORES = ("apd", "prt", "shift", "change")
# A word's usages in the earlier and in the later period.
Periods = tuple[list[Usage], list[Usage]]
# For each kind of score, each word's value.
Scores = dict[str, dict[str, float]]


@dataclass(frozen=True)
class Protocol:
    """The paper draws 200 usages a period, and averages the correlations of ten such draws."""

    sample: int = 200
    repeats: int = 1
    seed: int = 0

    @property
    def seeds(self) -> range:
        return range(self.seed, self.seed + self.repeats)


class Task(ABC):
    """`gold` is higher for more change."""

    name: str
    words: list[str]
    gold: dict[str, float]

    @abstractmethod
    def draw(self, sample: int, seed: int) -> dict[str, Periods]:
        """Up to `sample` usages a period of each word that has some in both."""

    @abstractmethod
    def sentences(self, period: int) -> Iterator[list[str]]:
        """The tokens of period 0 or 1, in which a target is spelled as in `words`."""

    @abstractmethod
    def score(self, model: "VectorModel", protocol: Protocol) -> list[Scores]:
        """The change scores from a model's vectors, for each repeat."""


def read_gold(file: Path, column: int = 1) -> dict[str, float]:
    """Rows of a word and its numbers, with or without a header."""
    lines, gold = read_lines(file), {}
    separator = next((mark for mark in "\t;," if any(mark in line for line in lines)), "\t")
    rows = [row for row in enumerate(csv.reader(lines, delimiter=separator), 1) if "".join(row[1]).strip()]
    for line, cells in rows:
        with located(file, line):
            if len(cells) <= column or not (word := cells[0].strip()):
                raise UserError("expected a word and its score")
            if word in gold:
                raise UserError(f"{word!r} has a second score")
            if line > rows[0][0] or any(map(str.isdigit, cells[column])):
                gold[word] = read_number(cells[column])
    if not gold:
        raise UserError(f"{file}: holds no scores")
    return {word: score for word, score in gold.items() if not math.isnan(score)}


def read_number(cell: str) -> float:
    try:
        return float(cell.replace(",", ".")) if cell.strip() else math.nan
    except ValueError:
        raise UserError(f"expected a number, not {cell!r}") from None
