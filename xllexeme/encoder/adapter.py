"""A LoRA adapter in peft's format, added to its base model's weights without peft."""

import re
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torch import Tensor

# peft calls the matrix that narrows a layer's input A, and the one that widens it again B.
_DOWN = re.compile(r"(?P<layer>.+)\.lora_(?P<embedding>embedding_)?A(?:\.weight)?")
_TASK_HEADS = ("classifier.", "cls.", "lm_head.", "pooler.", "qa_outputs.", "score.")


@torch.no_grad()
def merge_adapter(model: Any, file: Path, settings: dict[str, Any]) -> None:
    """Change `model` in place. A tensor that cannot be placed is an error, never skipped."""
    if settings.get("peft_type") != "LORA":
        raise ValueError(f"it is a {settings.get('peft_type')} adapter, and only LoRA is read")
    tensors = _read_tensors(file, model.base_model_prefix)
    parameters = dict(model.named_parameters())
    # Whole tensors come first: an embedding table may have grown before it was adapted.
    for key in tensors.keys() & parameters.keys():
        parameters[key].data = tensors.pop(key)
    for key in list(tensors):
        match = _DOWN.fullmatch(key)
        if match is None:
            continue
        layer = match["layer"]
        weight = parameters.get(f"{layer}.weight")
        if weight is None:
            raise ValueError(f"its base model has no layer {layer}")
        down = tensors.pop(key)
        up = tensors.pop("B".join(key.rsplit("A", 1)))
        update = up @ down
        if match["embedding"] or settings.get("fan_in_fan_out"):
            update = update.T
        weight += _scale(settings, layer, rank=len(down)) * update
    if tensors:
        raise ValueError(f"it is no plain LoRA adapter ({min(tensors)}): merge it with peft first")


def _read_tensors(file: Path, model_prefix: str) -> dict[str, Tensor]:
    """Return the adapter's tensors in fp32, named as the bare encoder names them, without task heads."""
    stored = load_file(file) if file.suffix == ".safetensors" else torch.load(file, "cpu", weights_only=True)
    prefix = re.compile(rf"^base_model\.model\.({model_prefix}\.)?")
    named = {prefix.sub("", key).replace(".base_layer", ""): value.float() for key, value in stored.items()}
    return {key: value for key, value in named.items() if not key.startswith(_TASK_HEADS)}


def _scale(settings: dict[str, Any], layer: str, rank: int) -> float:
    alpha = settings["lora_alpha"]
    for pattern, alpha_of_layer in (settings.get("alpha_pattern") or {}).items():
        if re.fullmatch(rf"(.*\.)?({pattern})", layer):
            alpha = alpha_of_layer
            break
    return alpha / (rank**0.5 if settings.get("use_rslora") else rank)
