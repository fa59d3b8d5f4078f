"""The weights of a BERT, a RoBERTa or a student, in the form that our own forward passes take."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

_ROBERTA_FAMILY = ("xlm-roberta", "roberta", "camembert")
WORDS = "embeddings.word_embeddings.weight"
# Each of a layer's products, in their order, and BERT's linear layers that it puts side by side.
PRODUCTS = {
    "qkv": ["attention.self.query", "attention.self.key", "attention.self.value"],
    "mix": ["attention.output.dense"],
    "widen": ["intermediate.dense"],
    "narrow": ["output.dense"],
}


class Affine(NamedTuple):
    """These are the parameters of a layer norm, or of a linear layer with a row for each output."""

    weight: np.ndarray
    bias: np.ndarray

    def as_floats(self) -> "Affine":
        """Return itself, as `Rounded.as_floats` would."""
        return self


class Rounded(NamedTuple):
    """A rounded layer gives `((x - centre) * factors) @ codes * scales + bias`."""

    # A column for each output.
    codes: np.ndarray
    scales: np.ndarray
    bias: np.ndarray
    # Both are empty if the input is taken as it is.
    centre: np.ndarray
    factors: np.ndarray

    def as_floats(self) -> Affine:
        """Return the same function in floats, for a device that has no use for integers."""
        weight = self.codes.T * self.scales[:, None]
        if not len(self.factors):
            return Affine(weight, self.bias)
        weight *= self.factors
        return Affine(weight, self.bias - weight @ self.centre)

    def outputs(self, wanted: slice) -> "Rounded":
        """Return the layer that gives only some of the outputs."""
        return self._replace(codes=self.codes[:, wanted], scales=self.scales[wanted], bias=self.bias[wanted])


# A layer's products, by their names in PRODUCTS.
Products = Mapping[str, Affine | Rounded]


class Layer(NamedTuple):
    """A layer is all of a transformer layer but its products, which depend on the arithmetic."""

    attention_norm: Affine
    output_norm: Affine
    # A student's is [heads, 2R + 1]. Its column clamp(key - query, -R, R) + R is added to a score.
    relative_bias: np.ndarray | None


@dataclass(frozen=True)
class Network:
    """A network gives its weights when they are asked for, so that it holds no copy of them."""

    # The weight of that name in BERT, or None if the model has none.
    find: Callable[[str], np.ndarray | None]
    words: np.ndarray
    # A row for each position in a window. A student has relative biases instead.
    positions: np.ndarray | None
    depth: int
    heads: int
    epsilon: float

    @classmethod
    def of_bert(cls, find: Callable[[str], Any], config: Mapping[str, Any]) -> "Network":
        """Return the network of a model for which `is_bert` holds. The defaults are transformers'."""
        positions = find("embeddings.position_embeddings.weight")[first_position(config) :]
        return cls(
            find,
            words=find(WORDS),
            positions=np.add(positions, find("embeddings.token_type_embeddings.weight")[0], dtype=np.float32),
            depth=config.get("num_hidden_layers", 12),
            heads=config.get("num_attention_heads", 12),
            epsilon=config.get("layer_norm_eps", 1e-12),
        )

    @property
    def norm(self) -> Affine:
        """The layer norm of the embeddings."""
        return self._affine("embeddings.LayerNorm")

    @property
    def projection(self) -> Affine | None:
        """A student's map from its base's standardised embeddings to its own width."""
        return None if self.find("input.bias") is None else self._affine("input")

    @property
    def head(self) -> Affine | None:
        """A student's map from its last layer to its vectors."""
        return None if self.projection is None else self._affine("head")

    @property
    def width(self) -> int:
        """The length of a token's vector in the layers."""
        return len(self.norm.bias)

    @property
    def dimension(self) -> int:
        """The length of the vectors that it gives."""
        return len((self.head or self.norm).bias)

    def layer(self, number: int) -> Layer:
        """Return a layer without its products."""
        prefix = f"encoder.layer.{number}"
        relative_bias = self.find(f"{prefix}.attention.relative_bias")
        return Layer(
            self._affine(f"{prefix}.attention.output.LayerNorm"),
            self._affine(f"{prefix}.output.LayerNorm"),
            None if relative_bias is None else np.asarray(relative_bias, np.float32),
        )

    def products(self) -> Iterator[dict[str, Affine]]:
        """Yield the products of one layer after another."""
        for number in range(self.depth):
            prefix = f"encoder.layer.{number}"
            yield {
                product: self._affine(*(f"{prefix}.{name}" for name in names))
                for product, names in PRODUCTS.items()
            }

    def _affine(self, *names: str) -> Affine:
        """Return these layers side by side, in fp32."""
        joined = []
        for kind in Affine._fields:
            parts = [self._required(f"{name}.{kind}") for name in names]
            joined.append(np.asarray(parts[0] if len(parts) == 1 else np.concatenate(parts), np.float32))
        return Affine(*joined)

    def _required(self, name: str) -> np.ndarray:
        weight = self.find(name)
        if weight is None:
            raise ValueError(f"it lacks the weight {name}")
        return weight


def is_bert(config: Mapping[str, Any]) -> bool:
    """Say whether a model is a plain BERT or RoBERTa, which our own passes can run."""
    is_of_family = config.get("model_type") in ("bert", *_ROBERTA_FAMILY)
    return is_of_family and config.get("hidden_act", "gelu") == "gelu" and not config.get("is_decoder")


def most_positions(config: Mapping[str, Any]) -> int | None:
    """Return the length of the longest window that a model can take, if it has a limit."""
    positions = config.get("max_position_embeddings")
    return positions and positions - first_position(config)


def first_position(config: Mapping[str, Any]) -> int:
    """Return the number of a window's first position. RoBERTa counts from just past its padding id."""
    return config.get("pad_token_id", 1) + 1 if config["model_type"] in _ROBERTA_FAMILY else 0


def encoder_prefix(config: Mapping[str, Any]) -> str:
    """Return what a BERT or RoBERTa with a task head calls its encoder."""
    return "roberta" if config["model_type"] in _ROBERTA_FAMILY else "bert"
