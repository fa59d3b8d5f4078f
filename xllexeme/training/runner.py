"""A recipe's trials, in an output folder that the same command can take up again."""

import fcntl
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from xxhash import xxh3_128_hexdigest

from xllexeme.common.errors import UserError
from xllexeme.common.output_files import check_unused
from xllexeme.common.progress import log
from xllexeme.encoder.cautions import TRAINING_RECORD
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.training.batches import Curriculum
from xllexeme.training.loop import Trial
from xllexeme.training.network import Network
from xllexeme.training.recipe import Recipe
from xllexeme.training.saving import save_network, write_json

UNFINISHED = "unfinished"
# These may differ when a run is taken up again. The data and the base are known by their content.
_CIRCUMSTANCES = ("data", "development", "data_folder", "base", "device", "precision", "save_minutes")


def train(recipe: Recipe, out: Path) -> list[dict[str, Any]]:
    """Train into the folder `out`, and return a row for each trial."""
    trials, curriculum = recipe.trials(), Curriculum(recipe)
    if recipe.search and not curriculum.tuning:
        raise UserError("--search has no tuning pairs left: lower --development-share")
    base = Checkpoint.find(recipe.base, allow_cross_encoder=True)
    record = _describe(recipe, curriculum, base)
    if (finished := _read(out / TRAINING_RECORD)).get("identity") == record["identity"]:
        log.info("%s already holds this model", out)
        return finished["trials"]
    log.info("%(pairs)d pairs and %(tagged_words)d tagged words; %(tuning_pairs)d pairs for tuning", record)
    with _claimed(out, record) as work:
        rows = record["trials"] = _read(work / TRAINING_RECORD)["trials"]
        for number in range(len(rows), len(trials)):
            rows.append(_run_trial(trials[number], base, curriculum, work, rows))
            write_json(work / TRAINING_RECORD, record)
            (work / f"state-{number}.pt").unlink(missing_ok=True)
            for loser in (n for n in range(number + 1) if n != _best(rows)):
                shutil.rmtree(work / f"model-{loser}", ignore_errors=True)
        # The weights come last, so that a folder is never half a model.
        for file in sorted((work / f"model-{_best(rows)}").iterdir(), key=lambda file: "model." in file.name):
            if file.suffix == ".safetensors":
                # safetensors writes files that only their owner can read.
                shutil.copymode(work / TRAINING_RECORD, file)
            file.replace(out / file.name)
        record["trials"] = [{**row, "kept": number == _best(rows)} for number, row in enumerate(rows)]
        write_json(out / TRAINING_RECORD, record)
    return record["trials"]


def _run_trial(
    recipe: Recipe, base: Checkpoint, curriculum: Curriculum, work: Path, earlier: list[dict[str, Any]]
) -> dict[str, Any]:
    number = len(earlier)
    log.info("learning rate %g, weight decay %g", recipe.learning_rate, recipe.weight_decay)
    network = Network(recipe, base)
    try:
        row = Trial(network, curriculum, work / f"state-{number}.pt").run()
    except torch.OutOfMemoryError as error:
        raise UserError("out of memory: lower --batch-size, or train an adapter with --lora-rank") from error
    if _best([*earlier, row]) == number:
        save_network(network, work / f"model-{number}")
    return row


def _best(rows: list[dict[str, Any]]) -> int:
    return max(range(len(rows)), key=lambda number: rows[number]["tuning_accuracy"] or 0)


def _describe(recipe: Recipe, curriculum: Curriculum, base: Checkpoint) -> dict[str, Any]:
    settings, weights = asdict(recipe), base.weights_digest()
    method = {name: value for name, value in settings.items() if name not in _CIRCUMSTANCES}
    content = json.dumps([method, weights, curriculum.pairs, curriculum.tuning, curriculum.words])
    return {
        "identity": xxh3_128_hexdigest(content.encode()),
        "recipe": {name: value for name, value in settings.items() if name != "data_folder"},
        "base_weights": weights,
        "pairs": len(curriculum.pairs),
        "tagged_words": len(curriculum.words),
        "tuning_pairs": len(curriculum.tuning),
        "trials": [],
    }


@contextmanager
def _claimed(out: Path, record: dict[str, Any]) -> Iterator[Path]:
    """The folder for work in progress, which only one run may hold."""
    work = out / UNFINISHED
    begun = _read(work / TRAINING_RECORD)
    if begun.get("identity") != record["identity"]:
        if begun:
            raise UserError(f"{out} holds an unfinished run of another recipe or data: choose another --out")
        check_unused(out)
        work.mkdir(parents=True)
        write_json(work / TRAINING_RECORD, record)
    with (work / "lock").open("ab") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UserError(f"another run is training into {out}") from None
        try:
            yield work
        finally:
            # A run that failed before its first save leaves nothing in the way of a corrected command.
            if (out / TRAINING_RECORD).exists() or not any(work.glob("*-*")):
                shutil.rmtree(work)


def _read(file: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(file.read_bytes()))
    except (FileNotFoundError, NotADirectoryError, TypeError, ValueError):
        return {}
