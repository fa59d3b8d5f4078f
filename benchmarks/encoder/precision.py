"""How far word rankings in a faster arithmetic agree with those in fp32, on four annotated languages."""

import argparse

from scipy.stats import spearmanr

from benchmarks.common import public_data, report
from benchmarks.encoder.models import SETS
from xllexeme.evaluation.systems import find_model
from xllexeme.evaluation.tasks import Sampling
from xllexeme.evaluation.wug_tasks import find_wug_tasks

MEASURES = ("apd", "shift")


def scores_in(model, precision, tasks, sample):
    """Return each task's scores, by measure and word."""
    system = find_model(model, "cpu", precision)
    return [system.score(task, Sampling(sample))[0] for task in tasks]


def agreement(scores, exact):
    """Return the Spearman correlation of two dictionaries of scores by word."""
    return float(spearmanr(list(exact.values()), [scores[word] for word in exact]).statistic)


def main():
    """Print a table for each model and precision."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", default=["fast", "small"])
    parser.add_argument("--precisions", nargs="+", default=["int8"])
    parser.add_argument("--sample", type=int, default=15)
    options = parser.parse_args()
    tasks = [task for name in SETS for task in find_wug_tasks(public_data("change", name), None)]
    for model in options.models:
        exact = scores_in(model, "fp32", tasks, options.sample)
        for precision in options.precisions:
            found = scores_in(model, precision, tasks, options.sample)
            rows = [
                {"set": task.name}
                | {name: f"{agreement(scores[name], in_fp32[name]):.4f}" for name in MEASURES}
                for task, scores, in_fp32 in zip(tasks, found, exact, strict=True)
            ]
            report(f"{model} in {precision}: Spearman correlation with fp32", rows)


if __name__ == "__main__":
    main()
