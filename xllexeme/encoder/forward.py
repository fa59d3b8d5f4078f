"""The forward pass: windows laid end to end in, the wanted tokens' vectors out."""

from collections.abc import Callable, Iterable
from typing import Any

import torch
from numpy.typing import ArrayLike
from torch import Tensor
from torch.nn.functional import gelu, layer_norm

from xllexeme.encoder.attention import Slots, unplanned_attention
from xllexeme.encoder.kernels import Backend, Dense, Norm
from xllexeme.encoder.network import PRODUCTS, Network, Products, most_positions

# Takes all token ids, the windows' lengths, and the numbers of the tokens whose vectors are wanted.
Forward = Callable[[Tensor, ArrayLike, Tensor], Tensor]


class PackedForward:
    """This pass runs a network's layers over one matrix that holds all windows."""

    def __init__(self, network: Network, products: Iterable[Products], backend: Backend) -> None:
        self._backend = backend
        # A CPU reads the mapped table where it lies.
        words = torch.from_numpy(network.words)
        self._words = words if backend.device.type == "cpu" else words.to(backend.device, backend.dtype)
        self._positions = None if network.positions is None else backend.residual(network.positions)
        self._projection = network.projection and Dense(network.projection, backend)
        self._norm = Norm(network.norm, network.epsilon, backend)
        self._layers = [_Layer(network, number, own, backend) for number, own in enumerate(products)]
        self._head = network.head and Dense(network.head, backend)
        # All that follows attention depends on the number of tokens alone, so one graph serves every layer.
        self._finish = torch.compile(_Layer.finish, dynamic=True) if backend.compiled else _Layer.finish

    def __call__(self, ids: Tensor, lengths: ArrayLike, rows: Tensor) -> Tensor:
        """Return the last layer's vectors of the tokens whose numbers are in `rows`."""
        slots = Slots(lengths, self._backend.device, self._backend.pads)
        hidden = self._embedded(ids, slots)
        wanted = slots.of_tokens(rows)
        if not self._layers:
            return hidden[wanted]
        *layers, last = self._layers
        for layer in layers:
            hidden = self._finish(layer, hidden, layer.attend(hidden, slots))
        # After the last attention no token matters to another, so only the wanted ones go on.
        hidden = self._finish(last, hidden[wanted], last.attend(hidden, slots)[wanted])
        return self._head(hidden) if self._head else hidden

    def _embedded(self, ids: Tensor, slots: Slots) -> Tensor:
        hidden = self._words[slots.spread(ids)]
        if self._projection:
            hidden = self._projection(layer_norm(hidden, hidden.shape[-1:], eps=1e-12))
        hidden = hidden.to(self._backend.residual_dtype)
        return self._norm(hidden if self._positions is None else hidden + self._positions[slots.positions])


class ModelForward:
    """This pass runs any other architecture by its own code, a block of windows at a time."""

    def __init__(self, model: Any, backend: Backend) -> None:
        self._device = backend.device
        self._padding_id = getattr(model.config, "pad_token_id", None) or 0
        self._pads = backend.pads and _ignores_padding(model, self._padding_id)
        self._widest = most_positions(model.config.to_dict())
        model = model.to(backend.device, backend.dtype)
        self._model = torch.compile(model, dynamic=True) if backend.compiled else model

    def __call__(self, ids: Tensor, lengths: ArrayLike, rows: Tensor) -> Tensor:
        """Return the last layer's vectors of the tokens whose numbers are in `rows`."""
        slots = Slots(lengths, self._device, self._pads, self._widest)
        blocks = slots.split(slots.spread(ids, self._padding_id))
        masks = slots.split(slots.visible.long())
        hidden = []
        with unplanned_attention():
            for block, mask in zip(blocks, masks, strict=True):
                output = self._model(input_ids=block, attention_mask=mask)
                hidden.append(output.last_hidden_state.flatten(0, 1))
        return torch.cat(hidden)[slots.of_tokens(rows)]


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
    def __init__(self, network: Network, number: int, products: Products, backend: Backend) -> None:
        layer = network.layer(number)
        self._heads = network.heads
        self._relative_bias = None if layer.relative_bias is None else backend.residual(layer.relative_bias)
        dense = (Dense(products[name].as_floats(), backend) for name in PRODUCTS)
        self._qkv, self._mix, self._widen, self._narrow = dense
        self._attention_norm = Norm(layer.attention_norm, network.epsilon, backend)
        self._output_norm = Norm(layer.output_norm, network.epsilon, backend)

    def finish(self, hidden: Tensor, attended: Tensor) -> Tensor:
        """Apply all of the layer that follows attention."""
        hidden = self._attention_norm(hidden + self._mix(attended))
        return self._output_norm(hidden + self._narrow(gelu(self._widen(hidden))))

    def attend(self, hidden: Tensor, slots: Slots) -> Tensor:
        """Attend within each window."""
        return slots.attend(self._qkv(hidden), self._heads, self._relative_bias)
