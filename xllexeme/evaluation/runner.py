"""Finds out what kind of benchmark a data set is, and runs the systems on it."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from xllexeme.common.errors import UserError
from xllexeme.datasets.finding import matching_paths
from xllexeme.evaluation.answers import answer_files
from xllexeme.evaluation.baselines import Baseline
from xllexeme.evaluation.gold import read_gold
from xllexeme.evaluation.pairs import classify_pairs
from xllexeme.evaluation.ranking import System, rank_words
from xllexeme.evaluation.semeval import SemEvalTask, corpus_folders
from xllexeme.evaluation.tasks import Sampling, Task
from xllexeme.evaluation.wug_tasks import find_wug_tasks


def evaluate(
    dataset: str,
    systems: Sequence[System],
    protocol: Sampling,
    *,
    gold: Path | None = None,
    language: str | None = None,
    store: Path | None = None,
    answers: Path | None = None,
    development: Sequence[str] = (),
) -> list[dict[str, Any]]:
    """Return rows of correlations for a change benchmark, or of accuracies for word-in-context pairs."""
    gold_scores = read_gold(gold) if gold else None
    with matching_paths(dataset) as paths, tempfile.TemporaryDirectory() as scratch:
        tasks: list[Task] = []
        for path in paths:
            tasks += _find_tasks(path, store or Path(scratch), language, gold_scores)
        if answers:
            _check_answers(answers, tasks)
        if tasks:
            return [row for task in tasks for row in rank_words(task, systems, protocol, language, answers)]
        models = [system for system in systems if not isinstance(system, Baseline)]
        if not models or len(models) < len(systems):
            raise UserError(
                f"{dataset}: baselines need a WUG folder or the SemEval layout, and this is neither"
            )
        return classify_pairs(paths, models, development)


def _find_tasks(path: Path, stores: Path, language: str | None, gold: dict[str, float] | None) -> list[Task]:
    if not path.is_dir():
        return []
    folders = corpus_folders(path)
    if not folders:
        return find_wug_tasks(path, gold)
    return [SemEvalTask(folder, stores / folder.name, language, gold) for folder in folders]


def _check_answers(folder: Path, tasks: list[Task]) -> None:
    if not tasks or not all(isinstance(task, SemEvalTask) for task in tasks):
        raise UserError("--answers is for the SemEval layout: a folder with corpus1, corpus2 and targets.txt")
    for task in tasks:
        for file in answer_files(folder, task):
            if file.exists():
                raise UserError(f"{file} exists, and nothing is overwritten: choose another --answers")
