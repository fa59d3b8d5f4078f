"""The files that a model's folder holds."""

from pathlib import Path

from xllexeme.common.errors import UserError

ADAPTER_SETTINGS = "adapter_config.json"
CROSS_ENCODER_HEAD = "head.safetensors"
# `xllexeme train` leaves this file beside the weights.
TRAINING_RECORD = "training.json"
SETTINGS_PATTERNS = (
    "config.json",
    ADAPTER_SETTINGS,
    "sentence_bert_config.json",
    "tokenizer*",
    "added_tokens.json",
    "special_tokens_map.json",
    "*.model",
    "vocab.*",
    "merges.txt",
)
# In the order in which transformers prefers them.
WEIGHT_PATTERNS = (
    "model*.safetensors*",
    "pytorch_model*.bin*",
    "adapter_model.safetensors",
    "adapter_model.bin",
)
_ALTERNATIVES = (
    "Give --model a folder with a copy of it, or use --model small, or another Hugging Face encoder"
)


def weight_files(folder: Path) -> list[Path]:
    """Return the files of the weights that transformers would load, or none if the folder has no weights."""
    for pattern in WEIGHT_PATTERNS:
        if files := sorted(folder.glob(pattern)):
            return files
    return []


def cannot_load(name: str, reason: str) -> UserError:
    """Return the error for a model whose files are absent or unsound, with what the user can do instead."""
    return UserError(f"cannot load the model {name}: {reason.rstrip('.')}. {_ALTERNATIVES}")
