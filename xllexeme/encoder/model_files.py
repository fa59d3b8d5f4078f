"""The files that a model's folder holds."""

from collections.abc import Collection, Iterator
from itertools import combinations
from pathlib import Path

from xllexeme.common.errors import UserError

ADAPTER_SETTINGS = "adapter_config.json"
STUDENT_SETTINGS = "student_config.json"
CROSS_ENCODER_HEAD = "head.safetensors"
# `xllexeme train` leaves this file beside the weights.
TRAINING_RECORD = "training.json"
# transformers can load a model without these, so other tools leave them out of the hub's cache.
DISPENSABLE_PATTERNS = (
    "sentence_bert_config.json",
    "added_tokens.json",
    "special_tokens_map.json",
    "*.model",
    "vocab.*",
    "merges.txt",
)
SETTINGS_PATTERNS = ("config.json", ADAPTER_SETTINGS, STUDENT_SETTINGS, "tokenizer*", *DISPENSABLE_PATTERNS)
# In the order in which transformers prefers them.
WEIGHT_PATTERNS = (
    "model*.safetensors*",
    "pytorch_model*.bin*",
    "adapter_model.safetensors",
    "adapter_model.bin",
    "student.safetensors",
)
_ALTERNATIVES = (
    "Give --model a folder with a copy of it, or use --model small, or another Hugging Face encoder"
)


def weight_files(folder: Path, ignored: Collection[str] = ()) -> list[Path]:
    """Return the files of the weights that transformers would load, or none if the folder has no weights."""
    for pattern in WEIGHT_PATTERNS:
        if files := sorted(file for file in folder.glob(pattern) if file.name not in ignored):
            return files
    return []


def possible_gaps(folder: Path) -> Iterator[frozenset[str]]:
    """Yield each set of files that another tool's copy of this model may lack, beginning with none."""
    optional = [{file.name} for pattern in DISPENSABLE_PATTERNS for file in sorted(folder.glob(pattern))]
    preferred_weights = {file.name for file in weight_files(folder)}
    if weight_files(folder, preferred_weights):
        optional.append(preferred_weights)
    for count in range(len(optional) + 1):
        for chosen in combinations(optional, count):
            yield frozenset().union(*chosen)


def cannot_load(name: str, reason: str) -> UserError:
    """Return the error for a model whose files are absent or unsound, with what the user can do instead."""
    return UserError(f"cannot load the model {name}: {reason.rstrip('.')}. {_ALTERNATIVES}")
