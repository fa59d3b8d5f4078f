"""Benchmarks of annotated usages: WUG folders, among them RuShiftEval's three."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import fmean
from unicodedata import normalize

import numpy as np

from xllexeme.change.scores import compare
from xllexeme.change.weighing import bar_of
from xllexeme.common.errors import UserError
from xllexeme.datasets.examples import Usage
from xllexeme.datasets.files import faults_at, read_rows
from xllexeme.datasets.finding import files_under
from xllexeme.datasets.wug import Use, is_table, read_judgments, read_uses, table_beside
from xllexeme.evaluation.gold import read_gold, read_number
from xllexeme.evaluation.tasks import SCORES, Periods, Sampling, Scores, Task, VectorSource

_RUSHIFTEVAL = re.compile(r"rushifteval([123])")
_TOKEN = re.compile(r"\w+")


class WugTask(Task):
    """The task in a `folder` of word usage graphs. `files` has each word's table of uses."""

    def __init__(self, name: str, folder: Path, files: list[Path], gold: dict[str, float] | None) -> None:
        self.name = name
        uses_by_file = {file: read_uses(file) for file in files}
        groupings = sorted({use.grouping for uses in uses_by_file.values() for use in uses.values()})
        if len(groupings) != 2:
            raise UserError(f"{folder}: the column 'grouping' must name two periods, not {groupings}")
        earlier_grouping, later_grouping = groupings
        gold = gold or _published_gold(folder) or _judged_gold(uses_by_file)
        self.gold = {normalize("NFC", word): value for word, value in gold.items() if not math.isnan(value)}
        self._usages: dict[str, Periods] = {}
        for file, uses in uses_by_file.items():
            word = normalize("NFC", file.parent.name)
            earlier = [use.usage for use in uses.values() if use.grouping == earlier_grouping]
            later = [use.usage for use in uses.values() if use.grouping == later_grouping]
            if earlier and later and word in self.gold:
                self._usages[word] = Periods(earlier, later)
        self.words = list(self._usages)
        if not self.words:
            raise UserError(f"{folder}: no word has both a human score and usages in the two periods")

    def draw(self, sample: int, seed: int) -> dict[str, Periods]:
        """Draw from the annotated usages, with a seed for each word."""
        drawn = {}
        for word, (earlier, later) in self._usages.items():
            random = Random(f"{seed} {word}")
            shuffled_earlier = random.sample(earlier, len(earlier))
            shuffled_later = random.sample(later, len(later))
            drawn[word] = Periods(shuffled_earlier[:sample], shuffled_later[:sample])
        return drawn

    def sentences(self, period: int) -> Iterator[list[str]]:
        """Yield the lower-case tokens of each annotated usage, with its word in place of the target."""
        for word, periods in self._usages.items():
            for text, start, end in periods[period]:
                yield [*_TOKEN.findall(text[:start].lower()), word, *_TOKEN.findall(text[end:].lower())]

    def score(self, model: VectorSource, protocol: Sampling) -> list[Scores]:
        """Encode the usages of all repeats at once, and return the scores of each repeat."""
        draws = {seed: self.draw(protocol.sample, seed) for seed in protocol.seeds}
        usages = []
        for drawn in draws.values():
            for periods in drawn.values():
                usages += periods.earlier + periods.later
        vectors = model.vectors(usages)
        return [_scores(drawn, vectors, seed) for seed, drawn in draws.items()]


def find_wug_tasks(path: Path, gold: dict[str, float] | None) -> list[Task]:
    """Return a task for each folder below `path` that has a subfolder for each word."""
    files_by_folder = defaultdict(list)
    for file in files_under(path):
        if is_table(file, "uses"):
            folder = file.resolve().parent.parent
            if folder.name == "data":
                folder = folder.parent
            files_by_folder[folder].append(file)
    return [WugTask(_name(path, folder), folder, files, gold) for folder, files in files_by_folder.items()]


def _scores(drawn: dict[str, Periods], vectors: dict[Usage, np.ndarray], seed: int) -> Scores:
    comparisons = {}
    for word, periods in drawn.items():
        earlier = np.array([vectors[usage] for usage in periods.earlier])
        later = np.array([vectors[usage] for usage in periods.later])
        comparisons[word] = compare(earlier, later, seed=seed)
    bar = bar_of(np.array([alone.p for alone in comparisons.values()], float))
    scores: Scores = {name: {} for name in SCORES}
    for word, alone in comparisons.items():
        comparison = alone if alone.p is None else alone.with_test(alone.p, bar)
        for name in SCORES:
            value = getattr(comparison, name)
            if value is not None:
                scores[name][word] = value
    return scores


def _name(path: Path, folder: Path) -> str:
    path = path.resolve()
    if _RUSHIFTEVAL.fullmatch(folder.name) or not folder.is_relative_to(path):
        return folder.name
    return folder.relative_to(path.parent).as_posix()


def _published_gold(folder: Path) -> dict[str, float]:
    """Return RuShiftEval's test words, or else the set's statistics.

    Relatedness is negated, so that it rises with change.
    """
    test_words = folder.parent.parent / "annotated_testset.tsv"
    rushifteval = _RUSHIFTEVAL.fullmatch(folder.name)
    if rushifteval and test_words.is_file():
        relatedness = read_gold(test_words, column=int(rushifteval[1]))
        return {word: -value for word, value in relatedness.items()}
    tables = [file for file in files_under(folder / "stats") if is_table(file, "stats_groupings")]
    if not tables:
        return {}
    # Of several clusterings, "opt" is the one that the sets' makers report.
    table = next((file for file in tables if file.parent.name == "opt"), tables[0])
    gold = {}
    for line, row in read_rows(table, ("lemma",)):
        with faults_at(table, line):
            if "change_graded" in row:
                gold[row["lemma"].strip()] = read_number(row["change_graded"])
            else:
                gold[row["lemma"].strip()] = -read_number(row["compare"])
    return gold


def _judged_gold(uses_by_file: dict[Path, dict[str, Use]]) -> dict[str, float]:
    """Return each word's mean relatedness across the periods, negated, for a set without statistics."""
    gold = {}
    for file, uses in uses_by_file.items():
        pairs = read_judgments(table_beside(file, "judgments"), uses)
        across = [pair.relatedness for pair in pairs if pair.first.grouping != pair.second.grouping]
        if across:
            gold[file.parent.name] = -fmean(across)
    return gold
