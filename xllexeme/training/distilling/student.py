"""The student, in the form in which it is trained. The encoder runs its weights by code of its own."""

from collections.abc import Sequence
from itertools import groupby

import torch
from torch import Tensor, nn
from torch.nn import functional

from xllexeme.training.distilling.recipe import Training

LAYER_NORM_EPS = 1e-12
# oneDNN builds a kernel for each new shape, so the rows of a product come in multiples of this.
_ROWS = 256


class Student(nn.Module):
    """A student is a few narrow BERT layers over its teacher's word embeddings, with relative positions."""

    def __init__(self, words: Tensor, training: Training) -> None:
        super().__init__()
        self._words = words
        widths = [training.feed_forward] * (training.layers - 1) + [training.last_feed_forward]
        self.input = nn.Linear(words.shape[1], training.width)
        self.embeddings = nn.ModuleDict({"LayerNorm": nn.LayerNorm(training.width, LAYER_NORM_EPS)})
        self.layers = nn.ModuleList(_Layer(training, width) for width in widths)
        self.head = nn.Linear(training.width, training.dimension)

    def forward(self, windows: Sequence[Tensor], spans: Sequence[Tensor]) -> Tensor:
        """Return the mean vector of each span [first, stop) of each window of token ids."""
        lengths = [len(window) for window in windows]
        rows, offsets = _pooled_rows(lengths, spans)
        pieces, places = torch.cat(list(windows)).unique(return_inverse=True)
        words = functional.layer_norm(self._words[_padded(pieces)], self._words.shape[1:], eps=LAYER_NORM_EPS)
        hidden = self.embeddings["LayerNorm"](self.input(words)).index_select(0, _padded(places))
        *layers, last = self.layers
        for layer in layers:
            hidden = layer(hidden, lengths)
        vectors = self.head(last(hidden, lengths, _padded(rows))).float()
        return functional.embedding_bag(torch.arange(len(rows)), vectors, offsets, mode="mean")

    def published_weights(self) -> dict[str, Tensor]:
        """Return the weights in half precision, under the names that BERT gives them."""
        weights = {name: weight for name, weight in self.state_dict().items() if "layers." not in name}
        for number, layer in enumerate(self.layers):
            for name, weight in layer.state_dict().items():
                module, dot, kind = name.partition(".")
                weights[f"encoder.layer.{number}.{_BERT_NAMES[module]}{dot}{kind}"] = weight
        return {name: weight.half() for name, weight in weights.items()}


_BERT_NAMES = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "relative_bias": "attention.relative_bias",
    "mix": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "output_norm": "output.LayerNorm",
}


class _Layer(nn.Module):
    def __init__(self, training: Training, feed_forward: int) -> None:
        super().__init__()
        width = training.width
        self.query = nn.Linear(width, width)
        self.key = nn.Linear(width, width)
        self.value = nn.Linear(width, width)
        self.relative_bias = nn.Parameter(_first_bias(training.heads, training.reach))
        self.mix = nn.Linear(width, width)
        self.attention_norm = nn.LayerNorm(width, LAYER_NORM_EPS)
        self.widen = nn.Linear(width, feed_forward)
        self.narrow = nn.Linear(feed_forward, width)
        self.output_norm = nn.LayerNorm(width, LAYER_NORM_EPS)

    def forward(self, hidden: Tensor, lengths: list[int], rows: Tensor | None = None) -> Tensor:
        """Return the layer's output, for the given rows or for all."""
        attended = self._attend(hidden, lengths)
        if rows is not None:
            hidden = hidden.index_select(0, rows)
            attended = attended.index_select(0, rows)
        hidden = self.attention_norm(hidden + self.mix(attended))
        return self.output_norm(hidden + self.narrow(functional.gelu(self.widen(hidden))))

    def _attend(self, hidden: Tensor, lengths: list[int]) -> Tensor:
        """Attend within each window, taking neighbours of one length together."""
        heads, distances = self.relative_bias.shape
        reach = distances // 2
        positions = torch.arange(max(lengths))
        bias = self.relative_bias[:, (positions - positions[:, None]).clamp(-reach, reach) + reach]
        runs = [(len(list(equal)), length) for length, equal in groupby(lengths)]
        sizes = [count * length for count, length in runs]
        sizes.append(len(hidden) - sum(sizes))
        blocks = [project(hidden).split(sizes) for project in (self.query, self.key, self.value)]
        attended = []
        for (count, length), *parts in zip(runs, *blocks, strict=False):
            query, key, value = (part.view(count, length, heads, -1).transpose(1, 2) for part in parts)
            scores = query @ key.mT * key.shape[-1] ** -0.5 + bias[:, :length, :length]
            attended.append((scores.softmax(-1) @ value).transpose(1, 2).reshape(count * length, -1))
        return functional.pad(torch.cat(attended), (0, 0, 0, sizes[-1]))


def _first_bias(heads: int, reach: int) -> Tensor:
    """Start with a head for each neighbour of a piece, and with others that look ever more widely."""
    distances = torch.arange(-reach, reach + 1)
    centres = torch.tensor([-1, 1] + [0] * heads)[:heads, None]
    slopes = torch.tensor([2.0, 2.0] + [0.5**head for head in range(heads)])[:heads, None]
    return -slopes * (distances - centres).abs().log1p()


def _pooled_rows(lengths: list[int], spans: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
    """Return the rows of all spans one after another, and where among them each span begins."""
    window_rows = torch.tensor([0, *lengths[:-1]]).cumsum(0)
    first, stop = torch.cat(list(spans)).T
    sizes = stop - first
    offsets = sizes.cumsum(0) - sizes
    first_rows = first + window_rows.repeat_interleave(torch.tensor([len(found) for found in spans]))
    return torch.arange(int(sizes.sum())) + (first_rows - offsets).repeat_interleave(sizes), offsets


def _padded(numbers: Tensor) -> Tensor:
    return functional.pad(numbers, (0, -len(numbers) % _ROWS))
