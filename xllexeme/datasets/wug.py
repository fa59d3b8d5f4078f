"""Word usage graphs: a folder for each word, with its uses and people's judgments of pairs of them."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from xllexeme.archive.io.tables import WUG_SPAN
from xllexeme.archive.spans import bare_lemma, cuts_through_word
from xllexeme.common.errors import UserError
from xllexeme.datasets.examples import Pair, Usage, checked_usage
from xllexeme.datasets.files import faults_at, read_rows

UNDECIDED = 0
UNRELATED = 1
IDENTICAL = 4
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")


class Use(NamedTuple):
    """A row of a word's table of uses. Its `grouping` names its period."""

    usage: Usage
    grouping: str


class JudgedPair(NamedTuple):
    """Two uses and the mean of their judgments, from UNRELATED to IDENTICAL."""

    first: Use
    second: Use
    relatedness: float


def is_table(file: Path, stem: str) -> bool:
    """Tell whether a file is the table named `stem`, in any of the formats that it may be saved in."""
    return file.stem.lower() == stem and file.suffix.lower() in _TABLE_SUFFIXES


def table_beside(file: Path, stem: str) -> Path:
    """Return the table named `stem` in the folder of `file`."""
    for other in sorted(file.parent.iterdir()):
        if is_table(other, stem):
            return other
    raise UserError(f"{file}: there is no {stem}.csv beside it")


def read_uses(file: Path) -> dict[str, Use]:
    """Return a word's uses by their identifiers."""
    uses: dict[str, Use] = {}
    for line, row in read_rows(file, ("identifier", "context", WUG_SPAN)):
        with faults_at(file, line):
            start, _, end = row[WUG_SPAN].partition(":")
            use = Use(checked_usage(row["context"], start, end), row.get("grouping", "").strip())
            if cuts_through_word(*use.usage, bare_lemma(row.get("lemma", file.parent.name))):
                raise UserError(f"the span {row[WUG_SPAN]} cuts through a word")
            known = uses.setdefault(row["identifier"].strip(), use)
            if known != use:
                raise UserError(f"the identifier {row['identifier']!r} names two different uses")
    return uses


def read_judgments(file: Path, uses: dict[str, Use]) -> Iterator[JudgedPair]:
    """Yield each judged pair once, leaving out the judgments of those who could not decide."""
    by_pair = defaultdict(list)
    for line, row in read_rows(file, ("identifier1", "identifier2", "judgment")):
        with faults_at(file, line):
            first, second = sorted([row["identifier1"].strip(), row["identifier2"].strip()])
            for identifier in (first, second):
                if identifier not in uses:
                    raise UserError(f"no use has the identifier {identifier!r}")
            judgment = _judgment(row["judgment"])
            if judgment != UNDECIDED:
                by_pair[first, second].append(judgment)
    for (first, second), judgments in by_pair.items():
        yield JudgedPair(uses[first], uses[second], fmean(judgments))


def read_wug(file: Path) -> Iterator[Pair]:
    """Yield the pairs of one word's judgments file."""
    uses = read_uses(table_beside(file, "uses"))
    for judged in read_judgments(file, uses):
        sameness = (judged.relatedness - UNRELATED) / (IDENTICAL - UNRELATED)
        yield Pair(file.parent.name, judged.first.usage, judged.second.usage, sameness)


def _judgment(cell: str) -> float:
    try:
        judgment = float(cell.replace(",", "."))
    except ValueError:
        judgment = -1
    if judgment != UNDECIDED and not UNRELATED <= judgment <= IDENTICAL:
        raise UserError(f"a judgment is from {UNRELATED} to {IDENTICAL}, or 0 for undecided, not {cell!r}")
    return judgment
