"""A LoRA adapter in peft's format, added to its base model's weights without peft."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.encoder.model_files import ADAPTER_SETTINGS
from xllexeme.encoder.tensor_files import read_tensors

# peft calls the matrix that narrows a layer's input A, and the one that widens it again B.
_DOWN = re.compile(r"(?P<layer>.+)\.lora_(?P<embedding>embedding_)?A(?:\.weight)?")
_TASK_HEADS = ("classifier.", "cls.", "lm_head.", "pooler.", "qa_outputs.", "score.")


class _Update(NamedTuple):
    """An update adds the product of two thin matrices to a weight."""

    left: np.ndarray
    right: np.ndarray


class Adapter:
    """An adapter changes some of a model's weights, each when it is asked for."""

    def __init__(self, file: Path, settings: dict[str, Any], names: Collection[str], prefix: str) -> None:
        """Read an adapter for the weights with these names. A tensor that has no place is an error."""
        if settings.get("peft_type") != "LORA":
            raise ValueError(f"it is a {settings.get('peft_type')} adapter, and only LoRA is read")
        tensors = _encoder_tensors(file, prefix)
        # An embedding table may have grown before it was adapted.
        self._whole = {name: tensors.pop(name) for name in tensors.keys() & names}
        self._updates: dict[str, _Update] = {}
        for match in filter(None, map(_DOWN.fullmatch, list(tensors))):
            layer = match["layer"]
            if f"{layer}.weight" not in names:
                raise ValueError(f"its base model has no layer {layer}")
            down = tensors.pop(match.string)
            up = tensors.pop("B".join(match.string.rsplit("A", 1))) * _scale(settings, layer, len(down))
            is_transposed = match["embedding"] or settings.get("fan_in_fan_out")
            self._updates[f"{layer}.weight"] = _Update(down.T, up.T) if is_transposed else _Update(up, down)
        if tensors:
            raise ValueError(f"it is no plain LoRA adapter ({min(tensors)}): merge it with peft first")

    def adapted(self, name: str, weight: np.ndarray) -> np.ndarray:
        """Return a weight of the base as the adapter leaves it. One that it does not touch is not copied."""
        weight = self._whole.get(name, weight)
        if name not in self._updates:
            return weight
        merged = np.matmul(*self._updates[name])
        merged += weight
        return merged


def _encoder_tensors(file: Path, model_prefix: str) -> dict[str, np.ndarray]:
    """Return the adapter's tensors in fp32, named as the bare encoder names them, without task heads."""
    prefix = re.compile(rf"^base_model\.model\.({model_prefix}\.)?")
    named = {
        prefix.sub("", key).replace(".base_layer", ""): value for key, value in read_tensors(file).items()
    }
    return {
        key: np.asarray(value, np.float32) for key, value in named.items() if not key.startswith(_TASK_HEADS)
    }


def _scale(settings: dict[str, Any], layer: str, rank: int) -> float:
    alpha = settings["lora_alpha"]
    for pattern, alpha_of_layer in (settings.get("alpha_pattern") or {}).items():
        if re.fullmatch(rf"(.*\.)?({pattern})", layer):
            alpha = alpha_of_layer
            break
    return alpha / (rank**0.5 if settings.get("use_rslora") else rank)


def read_adapter(checkpoint: Checkpoint, names: Collection[str], prefix: str) -> Adapter:
    """Return a checkpoint's adapter. `prefix` is what a model with a task head calls its encoder."""
    with checkpoint.loading():
        return Adapter(checkpoint.weight_files()[0], checkpoint.settings(ADAPTER_SETTINGS), names, prefix)
