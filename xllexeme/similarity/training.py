"""Train the paper's method with the options of `similarity train`, and save it."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from xllexeme.common.errors import UserError
from xllexeme.common.output_files import new_folder
from xllexeme.similarity.loading import Setup
from xllexeme.similarity.options import EPOCHS
from xllexeme.similarity.paper.fitting import fit
from xllexeme.similarity.paper.trained import Trained


def train(
    pairs: Sequence[tuple[str, str]],
    out: str | os.PathLike[str],
    ratings: Sequence[float] | None = None,
    *,
    epochs: int = EPOCHS,
    seed: int = 0,
    **options: Any,
) -> dict[str, Any]:
    """Train the CNN and its fusion with word order, write them to the new folder `out`, and report on them.

    `ratings` may be on any scale. Without them, the pairs are translations. The options are as for `load`.
    """
    labels = None if ratings is None else _from_zero_to_one(ratings)
    with new_folder(Path(out)) as folder, torch.random.fork_rng([]):
        torch.manual_seed(seed)
        chance = np.random.default_rng(seed)
        setup = Setup(**options)
        fitted = fit(pairs, labels, setup.reader, epochs, chance)
        trained = Trained(
            network=fitted.network,
            fusion=fitted.fusion,
            space=setup.reader.space.record(),
            width=fitted.network.view.in_features,
            keep_function_words=setup.keep_function_words,
            senses=setup.senses,
        )
        trained.save(folder)
    return {"pairs": fitted.pairs, "held_out_loss": fitted.held_out_loss, "fusion": fitted.fusion}


def _from_zero_to_one(ratings: Sequence[float]) -> np.ndarray:
    if len(set(ratings)) < 2:
        raise UserError("all ratings are the same: leave them out if the pairs are translations")
    return (np.array(ratings) - min(ratings)) / (max(ratings) - min(ratings))
