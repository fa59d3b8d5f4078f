"""What a sentence-transformers model does after its last layer: pooling, then any dense layers."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import SafetensorError
from safetensors.numpy import load_file

from xllexeme.common.errors import UserError, first_line
from xllexeme.encoder.checkpoint import PACKAGED, Checkpoint

_POOLINGS = {"pooling_mode_cls_token": "cls", "pooling_mode_mean_tokens": "mean"}


class Layer(NamedTuple):
    """A dense layer is linear, and ends in tanh or in nothing."""

    weight: np.ndarray
    bias: np.ndarray
    tanh: bool


class Head(NamedTuple):
    """A head pools tokens and applies its layers. The default is the mean, as in sentence-transformers."""

    pooling: str = "mean"
    layers: tuple[Layer, ...] = ()

    def __call__(self, pooled: np.ndarray) -> np.ndarray:
        """Pass pooled vectors through the dense layers."""
        for layer in self.layers:
            pooled = pooled @ layer.weight.T + layer.bias
            if layer.tanh:
                pooled = np.tanh(pooled)
        return pooled


def read_head(checkpoint: Checkpoint) -> Head:
    """Read the head that a model's files describe, or return the default if they describe none."""
    marker = "sentence_bert_config.json" if _is_from_hub(checkpoint) else "modules.json"
    if checkpoint.base or not (checkpoint.folder / marker).is_file():
        return Head()
    pooling = "mean"
    layers = []
    try:
        for module in _read_json(checkpoint, "modules.json"):
            kind = _class_name(module["type"])
            folder = module["path"]
            if kind == "Pooling":
                pooling = _pooling(_read_json(checkpoint, f"{folder}/config.json"))
            elif kind == "Dense":
                layers.append(_layer(checkpoint, folder))
            elif kind not in ("Transformer", "Normalize"):
                raise ValueError(f"it has a {kind} module, and only Pooling, Dense and Normalize are read")
    except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
        raise UserError(
            f"cannot load {checkpoint.name} as a sentence encoder: {first_line(error)}"
        ) from error
    return Head(pooling, tuple(layers))


def _pooling(settings: dict) -> str:
    """Read the way of pooling, which is stated either by name or by a flag for each way."""
    flagged = [_POOLINGS.get(key, key) for key, on in settings.items() if key.startswith("pooling") and on]
    stated = settings.get("pooling_mode", flagged)
    mode = stated if isinstance(stated, str) else " and ".join(stated)
    if mode not in _POOLINGS.values():
        raise ValueError(f"it pools by {mode}, and only the mean and the first token are supported")
    return mode


def _layer(checkpoint: Checkpoint, folder: str) -> Layer:
    settings = _read_json(checkpoint, f"{folder}/config.json")
    activation = _class_name(settings["activation_function"])
    if activation not in ("Tanh", "Identity"):
        raise ValueError(f"its dense layer ends in {activation}, and only Tanh and Identity are supported")
    stored = load_file(_file(checkpoint, f"{folder}/model.safetensors"))
    weight = stored["linear.weight"].astype(np.float32)
    bias = stored.get("linear.bias", np.zeros(len(weight))).astype(np.float32)
    return Layer(weight, bias, activation == "Tanh")


def _class_name(dotted: str) -> str:
    return dotted.split(".")[-1]


def _read_json(checkpoint: Checkpoint, name: str) -> Any:
    return json.loads(_file(checkpoint, name).read_bytes())


def _file(checkpoint: Checkpoint, name: str) -> Path:
    """Find or download a file. Word encoders need none of these, so a cached model may still lack it."""
    if _is_from_hub(checkpoint) and not (checkpoint.folder / name).is_file():
        # The hub's cache names a snapshot's folder after its commit.
        hf_hub_download(checkpoint.name, name, revision=checkpoint.folder.name)
    return checkpoint.folder / name


def _is_from_hub(checkpoint: Checkpoint) -> bool:
    return checkpoint.name not in PACKAGED and not Path(checkpoint.name).is_dir()
