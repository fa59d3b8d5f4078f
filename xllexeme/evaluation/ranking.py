"""Change benchmarks: how well each system's ranking of the words agrees with people's."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from xllexeme.common.correlation import Correlation, correlate, fisher_z
from xllexeme.common.progress import log
from xllexeme.contexts.languages import language_code
from xllexeme.evaluation.answers import write_answers
from xllexeme.evaluation.baselines import Baseline
from xllexeme.evaluation.semeval import SemEvalTask
from xllexeme.evaluation.systems import Model
from xllexeme.evaluation.tasks import Sampling, Task

System = Model | Baseline


def rank_words(
    task: Task, systems: Sequence[System], protocol: Sampling, language: str | None, answers: Path | None
) -> list[dict[str, Any]]:
    """Return a row for each score of each system.

    The first system's answers are written, and the others' correlations are tested against its own.
    """
    rows = []
    of_first: dict[str, Correlation] = {}
    for number, system in enumerate(systems):
        is_first = number == 0
        _warn_of_cautions(task, system, language)
        correlations = _correlations(task, system, protocol, answers if is_first else None)
        if is_first:
            of_first = correlations
        for name, correlation in correlations.items():
            row = {"dataset": task.name, "system": system.name, "score": name, **correlation._asdict()}
            if not is_first:
                # A score that the first system lacks is compared with its main one.
                rival = of_first.get(name) or next(iter(of_first.values()))
                row["z"], row["p"] = fisher_z(correlation, rival)
            elif len(systems) > 1:
                row |= {"z": None, "p": None}
            rows.append(row)
    return rows


def _warn_of_cautions(task: Task, system: System, language: str | None) -> None:
    # The pipeline, which scores a SemEval task, gives the cautions itself.
    if isinstance(system, Baseline) or isinstance(task, SemEvalTask):
        return
    for caution in system.checkpoint.cautions(language_code(language or "en")):
        log.warning("%s", caution)


def _correlations(
    task: Task, system: System, protocol: Sampling, answers: Path | None
) -> dict[str, Correlation]:
    repeats = system.score(task, protocol)
    by_name = {name: [scores[name] for scores in repeats] for name in repeats[0]}
    # A system's first kind of score is its main one.
    main = next(iter(by_name.values()))
    absent = [word for word in task.words if word not in main[0]]
    if absent:
        log.warning("%s has no score in %s for %s", system.name, task.name, ", ".join(absent))
    if answers and main[0]:
        write_answers(answers, task, main)
    return {name: correlate(task.gold, values, protocol.seed) for name, values in by_name.items()}
