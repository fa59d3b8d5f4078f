"""A run's output folder, which holds the work in progress until it holds the model."""

import fcntl
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from xllexeme.common.errors import UserError
from xllexeme.common.output_files import check_unused
from xllexeme.encoder.model_files import TRAINING_RECORD

UNFINISHED = "unfinished"
# One trial's results, as they are printed and recorded.
Row = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Record:
    """The account of a run that is saved beside its model. Runs of one `identity` give the same model."""

    identity: str
    recipe: dict[str, Any]
    base_weights: str
    pairs: int
    tagged_words: int
    tuning_pairs: int
    trials: list[Row] = field(default_factory=list)

    def write(self, folder: Path) -> None:
        """Save the record in a folder, in place of any earlier one."""
        write_json(folder / TRAINING_RECORD, asdict(self))


def recorded_trials(folder: Path, identity: str) -> list[Row] | None:
    """Return the finished trials in a folder's record, or None if it has no record of this run."""
    saved = _saved_record(folder)
    return saved["trials"] if saved.get("identity") == identity else None


@contextmanager
def claimed(out: Path, record: Record) -> Iterator[Path]:
    """Give the folder for work in progress, which only one run may hold at a time."""
    work = out / UNFINISHED
    begun = _saved_record(work)
    if begun.get("identity") != record.identity:
        if begun:
            raise UserError(f"{out} holds an unfinished run of another recipe or data: choose another --out")
        check_unused(out)
        work.mkdir(parents=True)
        record.write(work)
    with (work / "lock").open("ab") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UserError(f"another run is training into {out}") from None
        try:
            yield work
        finally:
            is_finished = (out / TRAINING_RECORD).exists()
            has_saves = any(work.glob("*-*"))
            # A run that failed before its first save leaves nothing in the way of a corrected command.
            if is_finished or not has_saves:
                shutil.rmtree(work)


def state_file(work: Path, trial: int) -> Path:
    """Return the file from which an interrupted trial resumes."""
    return work / f"state-{trial}.pt"


def model_folder(work: Path, trial: int) -> Path:
    """Return the folder in which a trial's model waits while it is the best so far."""
    return work / f"model-{trial}"


def publish(work: Path, trial: int, out: Path) -> None:
    """Move a trial's model into the output folder."""
    # The weights come last, so that a folder is never half a model.
    files = sorted(model_folder(work, trial).iterdir(), key=lambda file: "model." in file.name)
    for file in files:
        if file.suffix == ".safetensors":
            # safetensors writes files that only their owner can read.
            shutil.copymode(work / TRAINING_RECORD, file)
        file.replace(out / file.name)


def write_json(file: Path, content: Any) -> None:
    """Write a JSON file that appears whole."""
    partial = file.with_suffix(".partial")
    partial.write_text(json.dumps(content, indent=2, ensure_ascii=False) + "\n", "utf-8")
    partial.replace(file)


def _saved_record(folder: Path) -> dict[str, Any]:
    try:
        return dict(json.loads((folder / TRAINING_RECORD).read_bytes()))
    except (FileNotFoundError, NotADirectoryError, TypeError, ValueError):
        return {}
