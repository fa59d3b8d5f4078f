"""The weights with which a usage is compared with a sense: the packaged head's, or plain ones."""

from pathlib import Path
from typing import NamedTuple

import torch
from safetensors import safe_open
from torch import Tensor
from torch.nn.functional import linear, normalize

from xllexeme.common.errors import UserError
from xllexeme.senses.matching.synset_vectors import EXAMPLES, NAMES

HEAD = Path(__file__).parents[1] / "head.safetensors"
FORMAT = "1"
# For a model without a head: the weights of names, gloss, examples and hypernym, and that of frequency.
PLAIN = {"mix": torch.tensor([1.0, 3.8, 7.1, 1.9]), "frequency": torch.tensor(0.8)}

# The tensors of a head's file, by name.
Weights = dict[str, Tensor]


class Entries(NamedTuple):
    """Synsets' normalised vectors of names, gloss, examples and hypernym, and their lexicographer files."""

    vectors: Tensor
    fields: Tensor


def load_head(fingerprint: str) -> Weights | None:
    """Return the packaged head, or None if it was fitted to another model than the one of `fingerprint`."""
    with safe_open(HEAD, "pt") as file:
        if file.metadata()["format"] != FORMAT:
            raise UserError(f"{HEAD} is of another version of xllexeme: install it again")
        if file.metadata()["model"] != fingerprint:
            return None
        return {name: file.get_tensor(name).float() for name in file.offset_keys()}


def project_usages(usages: Tensor, weights: Weights) -> Tensor:
    """Return the usages' normalised vectors in the head's space."""
    return normalize(linear(usages, weights["usage"]).float())


def project_entries(entries: Entries, weights: Weights) -> Tensor:
    """Return the synsets' normalised vectors in the head's space."""
    projected = linear(entries.vectors.flatten(1), weights["entry"])
    return normalize(projected + weights["field"][entries.fields])


def mix_entries(entries: Entries, weights: Weights) -> Tensor:
    """Return for each synset one vector, whose product with a usage is the weighted sum of four cosines."""
    mix = weights["mix"].repeat(len(entries.fields), 1)
    # The names stand in for missing examples, or else having any would count as a fit.
    lacks_examples = (entries.vectors[:, EXAMPLES, :8] == 0).all(1)
    mix[:, NAMES] += torch.where(lacks_examples, mix[:, EXAMPLES], 0.0)
    return torch.bmm(mix[:, None], entries.vectors)[:, 0].float()
