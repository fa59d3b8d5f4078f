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
from xllexeme.common.errors import UserError
from xllexeme.datasets.files import files_under, located, read_rows
from xllexeme.datasets.wug import Use, is_table, read_judgments, read_uses, table_beside
from xllexeme.evaluation.systems import VectorModel
from xllexeme.evaluation.tasks import SCORES, Periods, Protocol, Scores, Task, read_gold, read_number

_RUSHIFTEVAL = re.compile(r"rushifteval([123])")
_TOKEN = re.compile(r"\w+")


class WugTask(Task):
    def __init__(self, name: str, folder: Path, files: list[Path], gold: dict[str, float] | None) -> None:
        uses = {file: read_uses(file) for file in files}
        groupings = sorted({use.grouping for own in uses.values() for use in own.values()})
        if len(groupings) != 2:
            raise UserError(f"{folder}: the column 'grouping' must name two periods, not {groupings}")
        gold = gold or _published_gold(folder) or _judged_gold(uses)
        self.gold = {normalize("NFC", word): value for word, value in gold.items() if not math.isnan(value)}
        self._usages: dict[str, Periods] = {}
        for file, own in uses.items():
            earlier, later = ([use.usage for use in own.values() if use.grouping == g] for g in groupings)
            if earlier and later and (word := normalize("NFC", file.parent.name)) in self.gold:
                self._usages[word] = earlier, later
        self.name, self.words = name, list(self._usages)
        if not self.words:
            raise UserError(f"{folder}: no word has both a human score and usages in the two periods")

    def draw(self, sample: int, seed: int) -> dict[str, Periods]:
        drawn = {}
        for word, periods in self._usages.items():
            random = Random(f"{seed} {word}")
            earlier, later = (random.sample(usages, len(usages))[:sample] for usages in periods)
            drawn[word] = earlier, later
        return drawn

    def sentences(self, period: int) -> Iterator[list[str]]:
        for word, periods in self._usages.items():
            for text, start, end in periods[period]:
                yield [*_TOKEN.findall(text[:start].lower()), word, *_TOKEN.findall(text[end:].lower())]

    def score(self, model: VectorModel, protocol: Protocol) -> list[Scores]:
        draws = [self.draw(protocol.sample, seed) for seed in protocol.seeds]
        vectors = model.vectors(
            u for drawn in draws for pair in drawn.values() for side in pair for u in side
        )
        repeats = []
        for seed, drawn in zip(protocol.seeds, draws, strict=True):
            scores: Scores = {name: {} for name in SCORES}
            for word, periods in drawn.items():
                earlier, later = (np.array([vectors[usage] for usage in usages]) for usages in periods)
                found = compare(earlier, later, seed=seed)
                for name in (name for name in SCORES if getattr(found, name) is not None):
                    scores[name][word] = getattr(found, name)
            repeats.append(scores)
        return repeats


def find_wug_tasks(path: Path, gold: dict[str, float] | None) -> list[Task]:
    """One task for each folder that has a subfolder for each word."""
    sets = defaultdict(list)
    for file in files_under(path):
        if is_table(file, "uses"):
            words = file.resolve().parent.parent
            sets[words.parent if words.name == "data" else words].append(file)
    return [WugTask(_name(path, folder), folder, files, gold) for folder, files in sets.items()]


def _name(path: Path, folder: Path) -> str:
    path = path.resolve()
    if _RUSHIFTEVAL.fullmatch(folder.name) or not folder.is_relative_to(path):
        return folder.name
    return folder.relative_to(path.parent).as_posix()


def _published_gold(folder: Path) -> dict[str, float]:
    """RuShiftEval's test words, else the set's statistics. Relatedness is negated, to rise with change."""
    test_words = folder.parent.parent / "annotated_testset.tsv"
    if (number := _RUSHIFTEVAL.fullmatch(folder.name)) and test_words.is_file():
        return {word: -value for word, value in read_gold(test_words, int(number[1])).items()}
    tables = [file for file in files_under(folder / "stats") if is_table(file, "stats_groupings")]
    gold = {}
    # Of several clusterings, "opt" is the one that the sets' makers report.
    for table in sorted(tables, key=lambda file: file.parent.name != "opt")[:1]:
        for line, row in read_rows(table, ("lemma",)):
            with located(table, line):
                graded = "change_graded" in row
                value = read_number(row["change_graded" if graded else "compare"])
                gold[row["lemma"].strip()] = value if graded else -value
    return gold


def _judged_gold(uses: dict[Path, dict[str, Use]]) -> dict[str, float]:
    """For annotations without statistics: the mean relatedness across the periods, negated."""
    gold = {}
    for file, own in uses.items():
        judged = read_judgments(table_beside(file, "judgments"), own)
        if across := [relatedness for one, other, relatedness in judged if one.grouping != other.grouping]:
            gold[file.parent.name] = -fmean(across)
    return gold
