"""Systems against a data set, as rows of results."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from xllexeme.common.correlation import Correlation, correlate, fisher_z
from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.contexts.languages import language_code
from xllexeme.datasets.examples import Pair
from xllexeme.datasets.files import matching
from xllexeme.datasets.sources import read_annotations, read_sources
from xllexeme.evaluation.answers import answer_files, write_answers
from xllexeme.evaluation.baselines import Baseline
from xllexeme.evaluation.semeval import SemEvalTask, corpus_folders
from xllexeme.evaluation.systems import Model
from xllexeme.evaluation.tasks import Protocol, Task, read_gold
from xllexeme.evaluation.wug_tasks import find_wug_tasks
from xllexeme.training.metrics import accuracy, area_under_curve, best_threshold

Row = dict[str, Any]
System = Model | Baseline


def evaluate(
    dataset: str,
    systems: Sequence[System],
    protocol: Protocol,
    *,
    gold: Path | None = None,
    language: str | None = None,
    store: Path | None = None,
    answers: Path | None = None,
    development: Sequence[str] = (),
) -> list[Row]:
    """Correlations for a change benchmark, or accuracies for word-in-context pairs."""
    truth = read_gold(gold) if gold else None
    with matching(dataset) as paths, tempfile.TemporaryDirectory() as scratch:
        tasks: list[Task] = []
        for path in filter(Path.is_dir, paths):
            tasks += [
                SemEvalTask(folder, (store or Path(scratch)) / folder.name, language, truth)
                for folder in corpus_folders(path)
            ] or find_wug_tasks(path, truth)
        if answers:
            _check_answers(answers, tasks)
        if tasks:
            return [row for task in tasks for row in _rank(task, systems, protocol, language, answers)]
        if not (models := [s for s in systems if not isinstance(s, Baseline)]) or len(models) < len(systems):
            raise UserError(
                f"{dataset}: baselines need a WUG folder or the SemEval layout, and this is neither"
            )
        tuning = [pair for file in read_sources(development) for pair in file.pairs]
        thresholds = [best_threshold(*_judged(m, tuning)) if tuning else m.threshold for m in models]
        return [row for path in paths for row in _classify(path, models, thresholds)]


def _rank(
    task: Task, systems: Sequence[System], protocol: Protocol, language: str | None, answers: Path | None
) -> list[Row]:
    rows: list[Row] = []
    first: dict[str, Correlation] = {}
    for number, system in enumerate(systems):
        # The pipeline gives its own cautions.
        if not isinstance(system, Baseline) and not isinstance(task, SemEvalTask):
            for caution in system.checkpoint.cautions(language_code(language or "en")):
                log.warning("%s", caution)
        repeats = system.score(task, protocol)
        main = [next(iter(scores.values())) for scores in repeats]
        if absent := [word for word in task.words if word not in main[0]]:
            log.warning("%s has no score in %s for %s", system.name, task.name, ", ".join(absent))
        if answers and number == 0 and main[0]:
            write_answers(answers, task, main)
        found = {name: correlate(task.gold, [s[name] for s in repeats], protocol.seed) for name in repeats[0]}
        first = first or found
        for name, correlation in found.items():
            rows.append({"dataset": task.name, "system": system.name, "score": name, **correlation._asdict()})
            if len(systems) > 1:
                rival = first.get(name) or next(iter(first.values()))
                rows[-1]["z"], rows[-1]["p"] = fisher_z(correlation, rival) if number else (None, None)
    return rows


def _classify(path: Path, models: Sequence[Model], thresholds: list[float]) -> list[Row]:
    if not (pairs := [pair for file in read_annotations(path) for pair in file.pairs]):
        raise UserError(f"{path}: holds tagged words, and no judged pairs to evaluate on")
    rows = []
    for model, threshold in zip(models, thresholds, strict=True):
        distances, same = _judged(model, pairs)
        rows.append(
            {
                "dataset": f"{path.resolve().parent.name}/{path.name}",
                "system": model.name,
                "pairs": len(pairs),
                "threshold": threshold,
                "accuracy": accuracy(distances, same, threshold),
                "auc": area_under_curve(distances, same),
            }
        )
    return rows


def _judged(model: Model, pairs: list[Pair]) -> tuple[np.ndarray, np.ndarray]:
    return model.distances([(p.first, p.second) for p in pairs]), np.array([pair.same for pair in pairs])


def _check_answers(folder: Path, tasks: list[Task]) -> None:
    if not tasks or not all(isinstance(task, SemEvalTask) for task in tasks):
        raise UserError("--answers is for the SemEval layout: a folder with corpus1, corpus2 and targets.txt")
    for file in (file for task in tasks for file in answer_files(folder, task)):
        if file.exists():
            raise UserError(f"{file} exists, and nothing is overwritten: choose another --answers")
