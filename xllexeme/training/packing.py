"""A forward pass that keeps gradients, over windows packed side by side into rows."""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from xllexeme.encoder.encoder import pool_tokens
from xllexeme.encoder.forward import first_position
from xllexeme.encoder.pieces import Window

# These take a mask for each pair of tokens, and positions that restart within a row.
_PACKABLE = ("bert", "camembert", "roberta", "xlm-roberta")
_MASKED = -1e4


class _Rows(NamedTuple):
    """Each token's id, its position in its window, and that window's number from 1. Padding has zeros."""

    ids: Tensor
    positions: Tensor
    owners: Tensor


def pooled_vectors(model: Any, windows: list[Window]) -> Tensor:
    """Return the vectors of the windows' pools, in the order of their usage numbers."""
    windows = sorted(windows, key=lambda window: len(window.ids), reverse=True)
    width = len(windows[0].ids)
    can_pack = model.config.model_type in _PACKABLE
    starts = _first_fit(windows, width) if can_pack else np.arange(len(windows)) * width
    rows = _lay_out(windows, starts, width, model.device)
    if can_pack:
        # A token attends only to those of its window.
        strangers = rows.owners[:, None, :, None] != rows.owners[:, None, None, :]
        mask = torch.where(strangers, _MASKED, 0.0)
        positions = rows.positions + first_position(model.config)
        output = model(input_ids=rows.ids, position_ids=positions, attention_mask=mask)
    else:
        output = model(input_ids=rows.ids, attention_mask=(rows.owners > 0).long())
    vectors = pool_tokens(output.last_hidden_state.flatten(0, 1).float(), windows, starts)
    usage_numbers = [pool.usage for window in windows for pool in window.pools]
    return vectors[np.argsort(usage_numbers)]


def _first_fit(windows: list[Window], width: int) -> np.ndarray:
    """Return where each window starts, counted through the rows, if each takes the first row with room."""
    filled = np.zeros(len(windows), np.int64)
    starts = []
    for window in windows:
        row = int(np.argmax(filled + len(window.ids) <= width))
        starts.append(row * width + filled[row])
        filled[row] += len(window.ids)
    return np.array(starts)


def _lay_out(windows: list[Window], starts: np.ndarray, width: int, device: torch.device) -> _Rows:
    row_count = starts.max() // width + 1
    ids, positions, owners = np.zeros((3, row_count * width), np.int64)
    for number, (window, start) in enumerate(zip(windows, starts, strict=True), 1):
        place = slice(start, start + len(window.ids))
        ids[place] = window.ids
        positions[place] = np.arange(len(window.ids))
        owners[place] = number

    def as_rows(tokens: np.ndarray) -> Tensor:
        return torch.from_numpy(tokens).view(-1, width).to(device)

    return _Rows(as_rows(ids), as_rows(positions), as_rows(owners))
