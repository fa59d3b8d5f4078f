"""The answer files that SemEval-2020 Task 1's scorer reads."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from xllexeme.evaluation.tasks import Task


def answer_files(folder: Path, task: Task) -> list[Path]:
    """Return the files of subtask 1, which says whether a word changed, and of subtask 2, how much."""
    return [folder / "answer" / f"task{number}" / f"{task.name}.txt" for number in (1, 2)]


def write_answers(folder: Path, task: Task, repeats: list[dict[str, float]]) -> None:
    """Write each word's mean score as subtask 2, and whether that is above the words' mean as subtask 1."""
    graded = {word: fmean(scores[word] for scores in repeats) for word in repeats[0]}
    mean = fmean(graded.values())
    # The scorer needs every word, so one without usages gets the mean.
    values = [graded.get(word, mean) for word in task.words]
    binary_file, graded_file = answer_files(folder, task)
    _write(binary_file, task.words, [int(value > mean) for value in values])
    _write(graded_file, task.words, values)


def _write(file: Path, words: list[str], values: Sequence[float]) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("x", encoding="utf-8") as answers:
        answers.writelines(f"{word}\t{value}\n" for word, value in zip(words, values, strict=True))
