"""Attention within each window of a batch, in a few dense blocks."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import scaled_dot_product_attention

from xllexeme.encoder.kernels import to_device

# A GPU's fused attention copies a mask whose rows are not a multiple of this long.
_LEAST_STEP = 8
_STEPS_PER_DOUBLING = 8


def unplanned_attention() -> AbstractContextManager:
    """Rule out cuDNN's attention, which torch prefers on recent cards and which plans each new shape."""
    return sdpa_kernel([SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH])


def rounded_up(sizes: ArrayLike) -> np.ndarray:
    """Round up to a multiple of 8 as far as 128, of 16 as far as 256, and so on."""
    sizes = np.asarray(sizes)
    power_of_two = 1 << np.log2(sizes).astype(np.int64)
    step = np.maximum(power_of_two // _STEPS_PER_DOUBLING, _LEAST_STEP)
    return sizes + -sizes % step


class Block(NamedTuple):
    """A block is a number of rows of one width. Each row holds one window, or only padding."""

    rows: int
    width: int


class Slots:
    """This class gives each token of a batch a slot, so that neighbouring windows form dense blocks.

    Without padding, each length is a block. With it, rows and widths are rounded up, so that a GPU meets few
    shapes and few blocks. Padding is laid in once, which costs less than moving the tokens in every layer.
    """

    def __init__(
        self, lengths: ArrayLike, device: torch.device, padded: bool, widest: int | None = None
    ) -> None:
        """Lay out windows of these lengths, which should be sorted. No row is made wider than `widest`."""
        lengths = np.asarray(lengths, np.int64)
        widths = rounded_up(lengths).clip(0, widest) if padded else lengths
        firsts = np.flatnonzero(np.diff(widths, prepend=0))
        windows = np.diff(firsts, append=len(lengths))
        rows = rounded_up(windows) if padded else windows
        self.blocks = list(map(Block, rows.tolist(), widths[firsts].tolist()))
        self._padded = padded

        # The rows that fill a block come after its windows.
        row_lengths = np.insert(lengths, np.repeat(firsts + windows, rows - windows), 0)
        row_widths = np.repeat(widths[firsts], rows)
        row_starts = np.cumsum(row_widths) - row_widths
        columns = np.arange(row_widths.sum()) - np.repeat(row_starts, row_widths)
        is_token = columns < np.repeat(row_lengths, row_widths)
        self._slots = to_device(np.flatnonzero(is_token), device)
        # Each slot's position in its window.
        self.positions = to_device(np.where(is_token, columns, 0), device)
        # Whether a slot may be attended to. A row with no such slot would give NaN.
        self.visible = to_device(is_token | (columns == 0), device)

    def spread(self, ids: Tensor, padding_id: int = 0) -> Tensor:
        """Return the id in each slot, given the windows' ids end to end."""
        return ids.new_full(self.positions.shape, padding_id).index_copy_(0, self._slots, ids)

    def of_tokens(self, tokens: Tensor) -> Tensor:
        """Return the slots of the tokens with these numbers."""
        return self._slots[tokens]

    def split(self, slots: Tensor) -> Iterator[Tensor]:
        """Yield each block's part of a tensor that has an entry for each slot, as [rows, width, ...]."""
        parts = slots.split([block.rows * block.width for block in self.blocks])
        return (part.unflatten(0, block) for part, block in zip(parts, self.blocks, strict=True))

    def attend(self, qkv: Tensor, heads: int, relative_bias: Tensor | None = None) -> Tensor:
        """Attend within each window, given each slot's query, key and value side by side.

        `relative_bias` is [heads, 2R + 1]. Its column clamp(key - query, -R, R) + R is added to a score.
        """
        attended = []
        with unplanned_attention():
            for block, mask in zip(self.split(qkv), self._masks(qkv.dtype, relative_bias), strict=True):
                query, key, value = block.unflatten(2, (3, heads, -1)).permute(2, 0, 3, 1, 4)
                output = scaled_dot_product_attention(query, key, value, mask)
                attended.append(output.transpose(1, 2).flatten(2).flatten(0, 1))
        return attended[0] if len(attended) == 1 else torch.cat(attended)

    def _masks(self, dtype: torch.dtype, relative_bias: Tensor | None) -> list:
        """Return what is added to each block's scores, or None where that is nothing."""
        biases = None if relative_bias is None else self._biases(relative_bias.to(dtype))
        if not self._padded:
            return biases or [None] * len(self.blocks)
        paddings = [part[:, None, None, :] for part in self.split(self._padding.to(dtype))]
        return list(map(torch.add, paddings, biases)) if biases else paddings

    def _biases(self, relative_bias: Tensor) -> list[Tensor]:
        reach = relative_bias.shape[1] // 2
        table = relative_bias[:, self._distances.clamp(-reach, reach) + reach].contiguous()
        return [table[None, :, : block.width, : block.width] for block in self.blocks]

    @cached_property
    def _padding(self) -> Tensor:
        return torch.where(self.visible, 0.0, -torch.inf)

    @cached_property
    def _distances(self) -> Tensor:
        columns = torch.arange(max(block.width for block in self.blocks), device=self.positions.device)
        return columns[None, :] - columns[:, None]
