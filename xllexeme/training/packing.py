"""A forward pass that keeps gradients, over windows packed side by side into rows."""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from xllexeme.encoder.network import first_position
from xllexeme.encoder.windows import Windows, beginnings, ranges

# These take a mask for each pair of tokens, and positions that restart within a row.
_PACKABLE = ("bert", "camembert", "roberta", "xlm-roberta")
_MASKED = -1e4


class _Rows(NamedTuple):
    """Each token's id, its position in its window, and that window's number from 1. Padding has zeros."""

    ids: Tensor
    positions: Tensor
    owners: Tensor


def pooled_vectors(model: Any, windows: Windows) -> Tensor:
    """Return the vectors of the windows' pools, in the order of their usages."""
    order = np.argsort(-windows.lengths, kind="stable")
    lengths = windows.lengths[order]
    width = int(lengths[0])
    can_pack = model.config.model_type in _PACKABLE
    starts = np.empty_like(order)
    starts[order] = _first_fit(lengths, width) if can_pack else np.arange(len(windows)) * width
    rows = _lay_out(windows, starts, width, model.device)
    if can_pack:
        # A token attends only to those of its window.
        strangers = rows.owners[:, None, :, None] != rows.owners[:, None, None, :]
        mask = torch.where(strangers, _MASKED, 0.0)
        positions = rows.positions + first_position(model.config.to_dict())
        output = model(input_ids=rows.ids, position_ids=positions, attention_mask=mask)
    else:
        output = model(input_ids=rows.ids, attention_mask=(rows.owners > 0).long())
    sizes = windows.stops - windows.firsts
    wanted = torch.from_numpy(ranges(starts[windows.owners] + windows.firsts, sizes)).to(model.device)
    offsets = torch.from_numpy(beginnings(sizes)).to(model.device)
    return embedding_bag(wanted, output.last_hidden_state.flatten(0, 1).float(), offsets, mode="mean")


def _first_fit(lengths: np.ndarray, width: int) -> np.ndarray:
    """Return where each window starts, counted through the rows, if each takes the first row with room."""
    filled = np.zeros(len(lengths), np.int64)
    starts = []
    for length in lengths:
        row = int(np.argmax(filled + length <= width))
        starts.append(row * width + filled[row])
        filled[row] += length
    return np.array(starts)


def _lay_out(windows: Windows, starts: np.ndarray, width: int, device: torch.device) -> _Rows:
    row_count = starts.max() // width + 1
    ids, positions, owners = np.zeros((3, row_count * width), np.int64)
    places = ranges(starts, windows.lengths)
    ids[places] = windows.ids
    positions[places] = ranges(np.zeros_like(starts), windows.lengths)
    owners[places] = np.repeat(np.arange(len(windows)) + 1, windows.lengths)

    def as_rows(tokens: np.ndarray) -> Tensor:
        return torch.from_numpy(tokens).view(-1, width).to(device)

    return _Rows(as_rows(ids), as_rows(positions), as_rows(owners))
