"""The forward pass: windows laid end to end in, the wanted tokens' vectors out."""

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from xllexeme.encoder.kernels import Backend, Dense

# Takes all token ids, the windows' lengths, and the numbers of the tokens whose vectors are wanted.
Forward = Callable[[Tensor, list[int], Tensor], Tensor]
_ROBERTA_FAMILY = ("xlm-roberta", "roberta", "camembert")


class _Run(NamedTuple):
    """A run is a number of neighbouring windows of one length."""

    windows: int
    length: int


def first_position(config: Any) -> int:
    """Return the number of a window's first position. RoBERTa counts from just past its padding id."""
    return config.pad_token_id + 1 if config.model_type in _ROBERTA_FAMILY else 0


def build_forward(model: Any, backend: Backend) -> Forward:
    """Return our own fast pass if the model is a plain BERT or RoBERTa, and otherwise the model's."""
    config = model.config
    if (
        config.model_type in ("bert", *_ROBERTA_FAMILY)
        and config.hidden_act == "gelu"
        and not getattr(config, "is_decoder", False)
    ):
        return PackedForward(model, backend)
    return ModelForward(model, backend)


class PackedForward:
    """This pass runs BERT's and RoBERTa's layers over one matrix that holds no padding."""

    def __init__(self, model: Any, backend: Backend) -> None:
        embeddings = model.embeddings
        device = backend.device
        dtype = backend.residual_dtype
        positions = embeddings.position_embeddings.weight[first_position(model.config) :]
        self._words = embeddings.word_embeddings.weight.detach().to(device, dtype)
        self._positions = (positions + embeddings.token_type_embeddings.weight[0]).detach().to(device, dtype)
        self._norm = embeddings.LayerNorm.to(device, dtype)
        heads = model.config.num_attention_heads
        self._layers = [_Layer(layer, heads, backend) for layer in model.encoder.layer]
        # All that follows attention depends on the number of tokens alone, so one graph serves every layer.
        self._finish = torch.compile(_Layer.finish, dynamic=True) if backend.compiled else _Layer.finish

    def __call__(self, ids: Tensor, lengths: list[int], rows: Tensor) -> Tensor:
        """Return the last layer's vectors of the tokens whose numbers are in `rows`."""
        runs = _runs(lengths)
        positions = torch.cat([self._positions[: run.length].repeat(run.windows, 1) for run in runs])
        hidden = self._norm(self._words[ids] + positions)
        *layers, last = self._layers
        for layer in layers:
            hidden = self._finish(layer, hidden, layer.attend(hidden, runs))
        # After the last attention no token matters to another, so only the wanted ones go on.
        return self._finish(last, hidden[rows], last.attend(hidden, runs)[rows])


class ModelForward:
    """This pass runs any other architecture by its own code, a length at a time, so nothing is padded."""

    def __init__(self, model: Any, backend: Backend) -> None:
        model = model.to(backend.device, backend.dtype)
        self._model = torch.compile(model, dynamic=True) if backend.compiled else model

    def __call__(self, ids: Tensor, lengths: list[int], rows: Tensor) -> Tensor:
        """Return the last layer's vectors of the tokens whose numbers are in `rows`."""
        hidden = []
        for run, block in _blocks(ids, _runs(lengths)):
            batch = block.view(run.windows, run.length)
            output = self._model(input_ids=batch, attention_mask=torch.ones_like(batch))
            hidden.append(output.last_hidden_state.flatten(0, 1))
        return torch.cat(hidden)[rows]


class _Layer:
    def __init__(self, layer: Any, heads: int, backend: Backend) -> None:
        attention = layer.attention
        self._heads = heads
        self._qkv = Dense([attention.self.query, attention.self.key, attention.self.value], backend)
        self._mix = Dense([attention.output.dense], backend)
        self._widen = Dense([layer.intermediate.dense], backend, gelu=True)
        self._narrow = Dense([layer.output.dense], backend)
        self._attention_norm = attention.output.LayerNorm.to(backend.device, backend.residual_dtype)
        self._output_norm = layer.output.LayerNorm.to(backend.device, backend.residual_dtype)

    def finish(self, hidden: Tensor, attended: Tensor) -> Tensor:
        """Apply all of the layer that follows attention."""
        hidden = self._attention_norm(hidden + self._mix(attended))
        return self._output_norm(hidden + self._narrow(self._widen(hidden)))

    def attend(self, hidden: Tensor, runs: list[_Run]) -> Tensor:
        """Attend within each window. A run is a dense batch as it lies, with no mask and no copy."""
        attended = []
        for run, block in _blocks(self._qkv(hidden), runs):
            query, key, value = block.view(run.windows, run.length, 3, self._heads, -1).permute(2, 0, 3, 1, 4)
            output = functional.scaled_dot_product_attention(query, key, value)
            attended.append(output.transpose(1, 2).reshape(len(block), -1))
        return attended[0] if len(attended) == 1 else torch.cat(attended)


def _runs(lengths: list[int]) -> list[_Run]:
    return [_Run(len(list(equal)), length) for length, equal in groupby(lengths)]


def _blocks(tokens: Tensor, runs: list[_Run]) -> Iterator[tuple[_Run, Tensor]]:
    """Pair each run with its rows of `tokens`."""
    return zip(runs, tokens.split([run.windows * run.length for run in runs]), strict=True)
