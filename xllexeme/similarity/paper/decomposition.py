"""Lexical decomposition (Wang, Mi and Ittycheriah 2016), and the CNN that scores its two components."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from xllexeme.similarity.paper.batches import Padded, cosines

WIDTHS = (2, 3, 4, 5)
_CHANNELS = 8
_FILTERS = 24
_HIDDEN = 64


class Components(NamedTuple):
    """Each word has a component along its match and one across it. `length` is the first's, with its sign."""

    parallel: Tensor
    orthogonal: Tensor
    length: Tensor


def decompose(
    similar: Tensor, other: Padded, view: Tensor, other_view: Tensor, sharpness: Tensor
) -> Components:
    """Split each word of a sentence along and across its match in the other sentence.

    A word's match is the mean of the other sentence's words, weighted by the softmax of `similar`, their
    cosines with it. The components come in the coordinates of the views, which are any linear image of the
    two sentences' vectors. So they are exact, yet nothing of full width is made for a pair.
    """
    is_padding = ~other.mask[..., None, :]
    shares = (similar * sharpness).masked_fill(is_padding, -torch.inf).softmax(-1)
    match_squared = ((shares @ cosines(other, other)) * shares).sum(-1, keepdim=True).clamp(min=1e-8)
    word_dot_match = (shares * similar).sum(-1, keepdim=True)
    parallel = word_dot_match / match_squared * (shares @ other_view)
    return Components(parallel, view - parallel, word_dot_match / match_squared.sqrt())


class DecompositionNetwork(nn.Module):
    """This CNN reads both sentences' components. Its attributes' names are those of the stored weights."""

    def __init__(self, width: int) -> None:
        super().__init__()
        # A convolution over full vectors would learn a few thousand pairs by heart, so its rank is limited.
        self.view = nn.Linear(width, _CHANNELS, bias=False)
        self.log_sharpness = nn.Parameter(torch.tensor(3.0))
        # Each of the two components comes with its length.
        channels = 2 * (_CHANNELS + 1)
        self.filters = nn.ModuleList(nn.Conv1d(channels, _FILTERS, n, padding=n - 1) for n in WIDTHS)
        self.dropout = nn.Dropout(0.3)
        features = 2 * _FILTERS * len(WIDTHS)
        self.head = nn.Sequential(nn.Linear(features, _HIDDEN), nn.ReLU(), nn.Linear(_HIDDEN, 1))

    def forward(self, left: Padded, right: Padded) -> Tensor:
        """Return a logit for each pair, which is the same whichever sentence comes first."""
        similar = cosines(left, right)
        left_view = self.view(left.vectors)
        right_view = self.view(right.vectors)
        first = self._features(similar, left, right, left_view, right_view)
        second = self._features(similar.mT, right, left, right_view, left_view)
        symmetric = torch.cat([first + second, (first - second).abs()], -1)
        return self.head(symmetric)[..., 0]

    def _features(
        self, similar: Tensor, sentence: Padded, other: Padded, view: Tensor, other_view: Tensor
    ) -> Tensor:
        """Return each filter's strongest response to the components of one side's words."""
        parallel, orthogonal, length = decompose(similar, other, view, other_view, self.log_sharpness.exp())
        orthogonal_length = (1 - length**2).clamp(min=1e-4).sqrt()
        lengths = torch.cat([length, orthogonal_length], -1)
        channels = torch.cat([self.dropout(parallel), self.dropout(orthogonal), 8 * lengths - 4], -1)
        channels = torch.where(sentence.mask[..., None], channels, 0)

        # A convolution takes (pairs, channels, words), so a grid of pairs is flattened and then restored.
        grid = similar.shape[:-2]
        channels = channels.flatten(0, -3).mT
        words = sentence.mask.sum(-1).expand(grid).reshape(-1, 1, 1)
        pooled = []
        for width, convolve in zip(WIDTHS, self.filters, strict=True):
            responses = convolve(channels)
            is_padding = torch.arange(responses.shape[-1]) >= words + width - 1
            pooled.append(responses.masked_fill(is_padding, -torch.inf).amax(-1))
        return torch.cat(pooled, -1).relu().unflatten(0, grid)
