"""Runs a recipe's trials and keeps the best model. The same command takes an interrupted run up again."""

import json
import shutil
from dataclasses import asdict, replace
from pathlib import Path

import torch
from xxhash import xxh3_128_hexdigest

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.training.curriculum import Curriculum
from xllexeme.training.network import Network
from xllexeme.training.output_folder import (
    Record,
    Row,
    claimed,
    model_folder,
    publish,
    recorded_trials,
    state_file,
)
from xllexeme.training.recipe import Recipe
from xllexeme.training.saving import save_network
from xllexeme.training.trial import Trial

# These may differ when a run is taken up again. The data and the base are known by their content.
_CIRCUMSTANCES = ("data", "development", "data_folder", "base", "device", "precision", "save_minutes")


def train(recipe: Recipe, out: Path) -> list[Row]:
    """Train into the folder `out`, and return a row for each trial."""
    trials = recipe.trials()
    curriculum = Curriculum(recipe)
    if recipe.search and not curriculum.tuning:
        raise UserError("--search has no tuning pairs left: lower --development-share")
    base = Checkpoint.find(recipe.base, allow_cross_encoder=True)
    record = _describe(recipe, curriculum, base)
    finished = recorded_trials(out, record.identity)
    if finished is not None:
        log.info("%s already holds this model", out)
        return finished
    log.info(
        "%(pairs)d pairs and %(tagged_words)d tagged words; %(tuning_pairs)d pairs for tuning", vars(record)
    )
    with claimed(out, record) as work:
        rows = recorded_trials(work, record.identity) or []
        for number in range(len(rows), len(trials)):
            rows.append(_run_trial(trials[number], base, curriculum, work, rows))
            replace(record, trials=rows).write(work)
            state_file(work, number).unlink(missing_ok=True)
            _drop_beaten_models(work, rows)
        best = _best(rows)
        publish(work, best, out)
        rows = [{**row, "kept": number == best} for number, row in enumerate(rows)]
        replace(record, trials=rows).write(out)
    return rows


def _run_trial(
    recipe: Recipe, base: Checkpoint, curriculum: Curriculum, work: Path, earlier: list[Row]
) -> Row:
    """Run the trial that follows the `earlier` ones, and save its model if it beats them."""
    number = len(earlier)
    log.info("learning rate %g, weight decay %g", recipe.learning_rate, recipe.weight_decay)
    network = Network(recipe, base)
    try:
        row = Trial(network, curriculum, state_file(work, number)).run()
    except torch.OutOfMemoryError as error:
        raise UserError("out of memory: lower --batch-size, or train an adapter with --lora-rank") from error
    if _best([*earlier, row]) == number:
        save_network(network, model_folder(work, number))
    return row


def _best(rows: list[Row]) -> int:
    """Return the number of the trial with the highest tuning accuracy, or of the first of several."""
    accuracies = [row["tuning_accuracy"] or 0 for row in rows]
    return accuracies.index(max(accuracies))


def _drop_beaten_models(work: Path, rows: list[Row]) -> None:
    best = _best(rows)
    for number in range(len(rows)):
        if number != best:
            shutil.rmtree(model_folder(work, number), ignore_errors=True)


def _describe(recipe: Recipe, curriculum: Curriculum, base: Checkpoint) -> Record:
    settings = asdict(recipe)
    weights = base.weights_digest()
    method = {name: value for name, value in settings.items() if name not in _CIRCUMSTANCES}
    content = json.dumps([method, weights, curriculum.pairs, curriculum.tuning, curriculum.words])
    return Record(
        identity=xxh3_128_hexdigest(content.encode()),
        recipe={name: value for name, value in settings.items() if name != "data_folder"},
        base_weights=weights,
        pairs=len(curriculum.pairs),
        tagged_words=len(curriculum.words),
        tuning_pairs=len(curriculum.tuning),
    )
