"""One row for each system: its Spearman correlations on the change benchmarks, and its speed.

Speed is measured in CPU time on one thread, so that a busy machine does not distort it.
"""

import argparse
import logging
import os
import time
from pathlib import Path
from typing import Any

import torch

from benchmarks.common import WORK
from xllexeme.cli.output import print_rows
from xllexeme.common.correlation import correlate
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.encoder.loading import keep_layers, load_model
from xllexeme.encoder.tokenizer import auto_tokenizer
from xllexeme.evaluation.baselines import BASELINES, Baseline
from xllexeme.evaluation.systems import CrossModel, Model, find_model
from xllexeme.evaluation.tasks import Sampling, Task
from xllexeme.evaluation.wug_tasks import find_wug_tasks

SETS = ("dwug_en", "dwug_de", "nordiachange", "rushifteval")
TIMED_SAMPLE = 4


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("systems", nargs="+", help="models, baselines, or `untuned` for the base of small")
    parser.add_argument("--sets", nargs="*", default=SETS, help="none, to measure speed alone")
    parser.add_argument("--sample", type=int, default=30)
    parser.add_argument("--precision", default="auto", help="for the correlations; speeds are in fp32")
    parser.add_argument("--format", choices=["table", "json", "csv"], default="table")
    arguments = parser.parse_args()
    logging.basicConfig(format="%(message)s", level=logging.INFO)
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    torch.set_num_threads(1)
    folder = arguments.data / "change"
    tasks = [task for name in arguments.sets for task in find_wug_tasks(folder / name, None)]
    (timed,) = find_wug_tasks(folder / SETS[0], None)
    rows = []
    for name in arguments.systems:
        row = {"system": name} | correlations(name, tasks, arguments.sample, arguments.precision)
        rows.append(row | speed(name, timed))
        logging.info("%s", rows[-1])
    print_rows(rows, arguments.format)


def correlations(name: str, tasks: list[Task], sample: int, precision: str) -> dict[str, float | None]:
    """Return a system's Spearman correlation on each task, by APD if it has several scores."""
    system = Baseline(name, BASELINES[name]) if name in BASELINES else load(name, precision)
    found = {}
    for task in tasks:
        (scores,) = system.score(task, Sampling(sample))
        found[task.name] = correlate(task.gold, [next(iter(scores.values()))]).spearman
    return found


def speed(name: str, task: Task) -> dict[str, Any]:
    """Time a model on annotated usages. They have no sentence in common, so one pass gains nothing."""
    if name in BASELINES:
        return {"tokens_per_second": None, "usages_per_second": None}
    model = load(name, "fp32")
    pairs = [pair for periods in task.draw(TIMED_SAMPLE, 0).values() for pair in zip(*periods, strict=True)]
    model.distances(pairs[:4])
    encoder = model.network.encoder if isinstance(model, CrossModel) else model.encoder
    tokens = encoder.tokens_encoded
    began = time.process_time()
    model.distances(pairs)
    seconds = time.process_time() - began
    return {
        "tokens_per_second": round((encoder.tokens_encoded - tokens) / seconds),
        "usages_per_second": round(2 * len(pairs) / seconds, 1),
    }


def load(name: str, precision: str) -> Model:
    """Load a model by its name, or for `untuned` the layers that `small` was trained from."""
    if name != "untuned":
        return find_model(name, "cpu", precision)
    small = Checkpoint.find("small")
    assert small.base
    folder = WORK / "untuned"
    if not (folder / "tokenizer.json").exists():
        layers = load_model(small.base)
        keep_layers(layers, small.recipe["layers"])
        layers.save_pretrained(folder)
        auto_tokenizer(small).save_pretrained(folder)
    return find_model(str(folder), "cpu", precision)


if __name__ == "__main__":
    main()
