"""The forward pass: windows laid end to end in, the wanted tokens' vectors out."""

from collections.abc import Callable
from typing import Any

import torch
from numpy.typing import ArrayLike
from torch import Tensor

from xllexeme.encoder.attention import Layout, unplanned_attention
from xllexeme.encoder.kernels import Backend, Dense

# Takes all token ids, the windows' lengths, and the numbers of the tokens whose vectors are wanted.
Forward = Callable[[Tensor, ArrayLike, Tensor], Tensor]
_ROBERTA_FAMILY = ("xlm-roberta", "roberta", "camembert")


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
    """This pass runs BERT's and RoBERTa's layers over one matrix that holds all windows."""

    def __init__(self, model: Any, backend: Backend) -> None:
        self._backend = backend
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

    def __call__(self, ids: Tensor, lengths: ArrayLike, rows: Tensor) -> Tensor:
        """Return the last layer's vectors of the tokens whose numbers are in `rows`."""
        layout = Layout(lengths, self._backend.device, self._backend.pads)
        hidden = self._norm(self._words[layout.spread(ids)] + self._positions[layout.positions])
        *layers, last = self._layers
        for layer in layers:
            hidden = self._finish(layer, hidden, layer.attend(hidden, layout))
        # After the last attention no token matters to another, so only the wanted ones go on.
        wanted = layout.slots_of(rows)
        return self._finish(last, hidden[wanted], last.attend(hidden, layout)[wanted])


class ModelForward:
    """This pass runs any other architecture by its own code, a block of the layout at a time."""

    def __init__(self, model: Any, backend: Backend) -> None:
        self._device = backend.device
        self._padding_id = getattr(model.config, "pad_token_id", None) or 0
        self._pads = backend.pads and _ignores_padding(model, self._padding_id)
        positions = getattr(model.config, "max_position_embeddings", None)
        self._widest = positions and positions - first_position(model.config)
        model = model.to(backend.device, backend.dtype)
        self._model = torch.compile(model, dynamic=True) if backend.compiled else model

    def __call__(self, ids: Tensor, lengths: ArrayLike, rows: Tensor) -> Tensor:
        """Return the last layer's vectors of the tokens whose numbers are in `rows`."""
        layout = Layout(lengths, self._device, self._pads, self._widest)
        blocks = layout.split(layout.spread(ids, self._padding_id))
        masks = layout.split(layout.visible.long())
        hidden = []
        with unplanned_attention():
            for block, mask in zip(blocks, masks, strict=True):
                output = self._model(input_ids=block, attention_mask=mask)
                hidden.append(output.last_hidden_state.flatten(0, 1))
        return torch.cat(hidden)[layout.slots_of(rows)]


@torch.no_grad()
def _ignores_padding(model: Any, padding_id: int) -> bool:
    """Try whether padding leaves a window's vectors as they are. A convolution, for one, reads it."""
    length = 5
    ids = torch.tensor([[*range(4, 4 + length), *[padding_id] * 3]], device=model.device)
    mask = torch.ones_like(ids)
    mask[:, length:] = 0
    padded = model(input_ids=ids, attention_mask=mask).last_hidden_state
    plain = model(input_ids=ids[:, :length], attention_mask=mask[:, :length]).last_hidden_state
    return torch.allclose(padded[:, :length], plain, atol=1e-4)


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

    def attend(self, hidden: Tensor, layout: Layout) -> Tensor:
        """Attend within each window."""
        return layout.attend(self._qkv(hidden), self._heads)
