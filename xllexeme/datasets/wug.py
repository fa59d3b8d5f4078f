"""Word usage graphs: a folder for each word, with its uses and people's judgments of pairs of them."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from xllexeme.archive.io.tables import WUG_SPAN
from xllexeme.common.errors import UserError
from xllexeme.datasets.examples import Pair, Usage, checked_usage
from xllexeme.datasets.files import located, read_rows

UNRELATED, IDENTICAL = 1, 4
_TABLES = (".csv", ".tsv", ".xlsx")


class Use(NamedTuple):
    usage: Usage
    grouping: str


def is_table(file: Path, stem: str) -> bool:
    return file.stem.lower() == stem and file.suffix.lower() in _TABLES


def table_beside(file: Path, stem: str) -> Path:
    if found := next((other for other in sorted(file.parent.iterdir()) if is_table(other, stem)), None):
        return found
    raise UserError(f"{file}: there is no {stem}.csv beside it")


def read_uses(file: Path) -> dict[str, Use]:
    """By identifier."""
    uses: dict[str, Use] = {}
    for line, row in read_rows(file, ("identifier", "context", WUG_SPAN)):
        with located(file, line):
            start, _, end = row[WUG_SPAN].partition(":")
            use = Use(checked_usage(row["context"], start, end), row.get("grouping", "").strip())
            if uses.setdefault(row["identifier"].strip(), use) != use:
                raise UserError(f"the identifier {row['identifier']!r} names two different uses")
    return uses


def read_judgments(file: Path, uses: dict[str, Use]) -> Iterator[tuple[Use, Use, float]]:
    """Each judged pair once, with its mean relatedness. A judgment of 0 is "cannot decide"."""
    judged = defaultdict(list)
    for line, row in read_rows(file, ("identifier1", "identifier2", "judgment")):
        with located(file, line):
            names = sorted(row[column].strip() for column in ("identifier1", "identifier2"))
            if unknown := [name for name in names if name not in uses]:
                raise UserError(f"no use has the identifier {unknown[0]!r}")
            if judgment := _judgment(row["judgment"]):
                judged[names[0], names[1]].append(judgment)
    for (first, second), judgments in judged.items():
        yield uses[first], uses[second], fmean(judgments)


def read_wug(file: Path) -> Iterator[Pair]:
    """The pairs of one word's judgments file."""
    for first, second, relatedness in read_judgments(file, read_uses(table_beside(file, "uses"))):
        sameness = (relatedness - UNRELATED) / (IDENTICAL - UNRELATED)
        yield Pair(file.parent.name, first.usage, second.usage, sameness)


def _judgment(cell: str) -> float:
    try:
        judgment = float(cell.replace(",", "."))
    except ValueError:
        judgment = -1
    if judgment != 0 and not UNRELATED <= judgment <= IDENTICAL:
        raise UserError(f"a judgment is from {UNRELATED} to {IDENTICAL}, or 0 for undecided, not {cell!r}")
    return judgment
