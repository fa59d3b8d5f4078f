"""What a sentence-transformers model does after its last layer: pooling, then any dense layers."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from xllexeme.common.errors import UserError, first_line
from xllexeme.encoder.checkpoint import PACKAGED, Checkpoint

_POOLINGS = {"pooling_mode_cls_token": "cls", "pooling_mode_mean_tokens": "mean"}


class Layer(NamedTuple):
    weight: np.ndarray
    bias: np.ndarray
    tanh: bool


class Head(NamedTuple):
    """A model that states none is pooled by its mean, as sentence-transformers pools it."""

    pooling: str = "mean"
    layers: tuple[Layer, ...] = ()

    def __call__(self, pooled: np.ndarray) -> np.ndarray:
        for weight, bias, tanh in self.layers:
            pooled = pooled @ weight.T + bias
            pooled = np.tanh(pooled) if tanh else pooled
        return pooled


def read_head(checkpoint: Checkpoint) -> Head:
    is_stated = "sentence_bert_config.json" if _is_from_hub(checkpoint) else "modules.json"
    if checkpoint.base or not (checkpoint.folder / is_stated).is_file():
        return Head()
    pooling, layers = "mean", []
    try:
        for module in json.loads(_file(checkpoint, "modules.json").read_bytes()):
            kind, folder = module["type"].rpartition(".")[2], module["path"]
            if kind == "Pooling":
                pooling = _pooling(json.loads(_file(checkpoint, f"{folder}/config.json").read_bytes()))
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
    flagged = [_POOLINGS.get(key, key) for key, on in settings.items() if key.startswith("pooling") and on]
    stated = settings.get("pooling_mode", flagged)
    mode = stated if isinstance(stated, str) else " and ".join(stated)
    if mode not in _POOLINGS.values():
        raise ValueError(f"it pools by {mode}, and only the mean and the first token are supported")
    return mode


def _layer(checkpoint: Checkpoint, folder: str) -> Layer:
    settings = json.loads(_file(checkpoint, f"{folder}/config.json").read_bytes())
    activation = settings["activation_function"].rpartition(".")[2]
    if activation not in ("Tanh", "Identity"):
        raise ValueError(f"its dense layer ends in {activation}, and only Tanh and Identity are supported")
    stored = load_file(_file(checkpoint, f"{folder}/model.safetensors"))
    weight = stored["linear.weight"].astype(np.float32)
    bias = stored.get("linear.bias", np.zeros(len(weight))).astype(np.float32)
    return Layer(weight, bias, activation == "Tanh")


def _file(checkpoint: Checkpoint, name: str) -> Path:
    """Word encoders need none of these files, so a cached model may still lack them."""
    if _is_from_hub(checkpoint) and not (checkpoint.folder / name).is_file():
        from huggingface_hub import hf_hub_download

        # The hub's cache names a snapshot's folder after its commit.
        hf_hub_download(checkpoint.name, name, revision=checkpoint.folder.name)
    return checkpoint.folder / name


def _is_from_hub(checkpoint: Checkpoint) -> bool:
    return checkpoint.name not in PACKAGED and not Path(checkpoint.name).is_dir()
