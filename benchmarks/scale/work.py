"""The work folder: where the archives and stores lie, and what has been measured."""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import WORK

SAMPLE = 20
LAST_YEAR = 2019
_RESULTS = "results.jsonl"


class Corpus(NamedTuple):
    """A corpus is a generated archive and the settings of its store."""

    name: str
    millions: int
    first_year: int
    periods: str
    max_words: int


# At most a million usages.
YEARLY = Corpus("240-periods", 20, LAST_YEAR - 239, "1y", 1_000_000 // (240 * SAMPLE))


def two_periods(millions):
    """Return the corpus of this many million words, which has at most five million usages."""
    return Corpus(f"{millions}M", millions, 1950, f"1950-1984,1985-{LAST_YEAR}", 125_000)


@dataclass(frozen=True)
class Work:
    """A work folder, and what to measure in it."""

    folder: Path
    sizes: list[Corpus]
    yearly: bool
    nights: int
    nights_up_to: int
    repeats: int

    @classmethod
    def from_arguments(cls, description):
        """Read the command line, which is the same for every step."""
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("--work", type=Path, default=WORK / "scale")
        parser.add_argument("--sizes", type=int, nargs="*", default=[10, 100, 1000], help="in million words")
        parser.add_argument("--yearly", action=argparse.BooleanOptionalAction, default=True)
        parser.add_argument("--nights", type=int, default=30, help="the length of a series of nights")
        parser.add_argument("--nights-up-to", type=int, default=100, help="the largest size with a series")
        parser.add_argument("--repeats", type=int, default=3, help="runs of each query")
        given = parser.parse_args()
        given.work.mkdir(parents=True, exist_ok=True)
        sizes = [two_periods(millions) for millions in sorted(given.sizes)]
        return cls(given.work.resolve(), sizes, given.yearly, given.nights, given.nights_up_to, given.repeats)

    @property
    def corpora(self):
        """The corpora are the sizes, then the one of yearly periods."""
        return [*self.sizes, YEARLY] if self.yearly else self.sizes

    @property
    def model(self):
        """The folder of the stand-in model."""
        return self.folder / "stand-in"

    def archive(self, corpus):
        """Return the folder of a corpus's files."""
        return self.folder / "archives" / corpus.name

    def store(self, corpus):
        """Return the store as it was built. Nights are run on copies of it."""
        return self.folder / "stores" / corpus.name

    def night(self, number):
        """Return the file of one night's documents."""
        return self.folder / "nights" / f"night-{number:03}.jsonl.zst"

    def log(self, corpus, name):
        """Return the file for a command's messages."""
        (self.folder / "logs").mkdir(exist_ok=True)
        return self.folder / "logs" / f"{corpus.name}-{name.replace(' ', '')}.log"

    def results(self, step, corpus):
        """Return what a step has measured on a corpus, by name. The latest of a name counts."""
        return {row["name"]: row for row in self._rows() if _is_of(row, step, corpus)}

    def discard(self, step, corpus):
        """Drop what a step has measured on a corpus."""
        kept = [row for row in self._rows() if not _is_of(row, step, corpus)]
        (self.folder / _RESULTS).write_text("".join(json.dumps(row) + "\n" for row in kept))

    def record(self, step, corpus, name, figures):
        """Keep one measurement, and say so."""
        row = {"step": step, "corpus": corpus.name, "name": name} | figures
        with (self.folder / _RESULTS).open("a") as file:
            file.write(json.dumps(row) + "\n")
        print(f"{step}, {corpus.name}, {name}: {figures['seconds']:.3f} s", flush=True)

    def _rows(self):
        file = self.folder / _RESULTS
        return [json.loads(line) for line in file.read_text().splitlines()] if file.exists() else []


def _is_of(row, step, corpus):
    return row["step"] == step and row["corpus"] == corpus.name
