"""A checkpoint's files as a network, without torch or transformers where the files are the usual ones."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from xllexeme.encoder.adapter import Adapter, read_adapter
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.encoder.model_files import STUDENT_SETTINGS
from xllexeme.encoder.network import WORDS, Network, encoder_prefix, is_bert
from xllexeme.encoder.tensor_files import read_tensors

_SINGLE_FILES = (["model.safetensors"], ["pytorch_model.bin"])


@dataclass
class _Weights:
    """These are the weights of a whole model, and the adapters that lie on it."""

    config: dict[str, Any]
    tensors: dict[str, np.ndarray]
    adapters: list[Adapter] = field(default_factory=list)

    def find(self, name: str) -> np.ndarray | None:
        weight = self.tensors.get(name)
        if weight is not None:
            for adapter in self.adapters:
                weight = adapter.adapted(name, weight)
        return weight


def load_network(checkpoint: Checkpoint) -> Network | None:
    """Return a checkpoint's network, or None if it has another architecture."""
    if not is_bert(checkpoint.root.settings("config.json")):
        return None
    with checkpoint.loading():
        if checkpoint.is_student and checkpoint.base:
            checkpoint.check_base()
            return _student(checkpoint, _weights(checkpoint.base).find(WORDS))
        weights = _weights(checkpoint)
        return Network.of_bert(weights.find, weights.config)


def _student(checkpoint: Checkpoint, words: Any) -> Network:
    tensors = read_tensors(checkpoint.weight_files()[0])
    config = checkpoint.settings(STUDENT_SETTINGS)
    return Network(
        tensors.get,
        words,
        positions=None,
        depth=sum(name.endswith(".relative_bias") for name in tensors),
        heads=config["num_attention_heads"],
        epsilon=config["layer_norm_eps"],
    )


def _weights(checkpoint: Checkpoint) -> _Weights:
    if checkpoint.base is None:
        config = checkpoint.settings("config.json")
        return _Weights(config, _tensors(checkpoint, encoder_prefix(config)))
    checkpoint.check_base()
    weights = _weights(checkpoint.base)
    if count := checkpoint.recipe.get("layers"):
        weights.config["num_hidden_layers"] = count
    weights.adapters.append(read_adapter(checkpoint, weights.tensors.keys(), encoder_prefix(weights.config)))
    return weights


def _tensors(checkpoint: Checkpoint, prefix: str) -> dict[str, np.ndarray]:
    files = checkpoint.weight_files()
    if [file.name for file in files] in _SINGLE_FILES:
        with checkpoint.loading():
            stored = read_tensors(files[0])
        tensors = {name.removeprefix(f"{prefix}."): tensor for name, tensor in stored.items()}
        if _has_todays_names(tensors):
            return tensors
    # transformers knows shards, and the names that weights once had.
    from xllexeme.encoder.loading import load_model

    return {name: value.detach().numpy() for name, value in load_model(checkpoint).named_parameters()}


def _has_todays_names(names: Collection[str]) -> bool:
    return WORDS in names and "embeddings.LayerNorm.weight" in names
