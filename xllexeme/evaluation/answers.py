"""The answer files that SemEval-2020 Task 1's scorer reads."""

from pathlib import Path
from statistics import fmean

from xllexeme.evaluation.tasks import Task


def answer_files(folder: Path, task: Task) -> list[Path]:
    return [folder / "answer" / f"task{number}" / f"{task.name}.txt" for number in (1, 2)]


def write_answers(folder: Path, task: Task, repeats: list[dict[str, float]]) -> None:
    """Subtask 2 is the mean score; subtask 1 says "changed" above the targets' mean. The scorer needs every
    target, so one without usages gets that mean."""
    graded = {word: fmean(scores[word] for scores in repeats) for word in repeats[0]}
    mean = fmean(graded.values())
    values = [graded.get(word, mean) for word in task.words]
    columns: list[list[float]] = [[int(value > mean) for value in values], values]
    for file, column in zip(answer_files(folder, task), columns, strict=True):
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("x", encoding="utf-8") as answers:
            answers.writelines(f"{word}\t{value}\n" for word, value in zip(task.words, column, strict=True))
