"""A small network that reads a usage's part of speech off its vector. Each model has its own."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from xllexeme.common.errors import UserError, first_line
from xllexeme.common.hashing import hash_bytes
from xllexeme.common.output_files import written_whole

# A model's own head lies in its folder under this name, which is no part of its fingerprint.
OWN_HEAD = "tags.safetensors"
HEADS_VARIABLE = "XLLEXEME_TAG_HEADS"
PACKAGED_HEADS = Path(__file__).parent.parent / "models" / "tags"
_WEIGHTS = ("hidden", "hidden_bias", "output", "output_bias")
_ROWS_AT_ONCE = 1024


@dataclass(frozen=True, eq=False)
class TagHead:
    """A head has one hidden layer over a vector's direction, and an output for each of its `tags`."""

    tags: tuple[str, ...]
    hidden: np.ndarray
    hidden_bias: np.ndarray
    output: np.ndarray
    output_bias: np.ndarray

    def scores(self, vectors: np.ndarray) -> np.ndarray:
        """Return each vector's logit for each tag. A vector's length does not matter."""
        # In single precision, a near tie could fall differently with the other vectors of the batch.
        vectors = vectors.astype(np.float64)
        lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
        hidden = vectors @ self.hidden / np.maximum(lengths, 1e-30)[:, None] + self.hidden_bias
        return np.maximum(hidden, 0) @ self.output + self.output_bias

    def tags_of(self, vectors: np.ndarray) -> np.ndarray:
        """Return each vector's likeliest tag."""
        numbers = np.empty(len(vectors), np.intp)
        for start in range(0, len(vectors), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            numbers[rows] = self.scores(vectors[rows]).argmax(axis=1)
        return np.array(self.tags)[numbers]

    def digest(self) -> int:
        """Return a hash of the tags and the weights."""
        weights = (getattr(self, name).tobytes() for name in _WEIGHTS)
        return hash_bytes(" ".join(self.tags).encode() + b"".join(weights))

    def write(self, file: Path, fingerprints: Sequence[str]) -> None:
        """Save it in half precision, as the head of the model that has any of these fingerprints."""
        weights = {name: np.ascontiguousarray(getattr(self, name), np.float16) for name in _WEIGHTS}
        described = {"tags": " ".join(self.tags), "fingerprints": " ".join(fingerprints)}
        with written_whole(file) as unfinished:
            unfinished.write_bytes(save(weights, described))


def find_head(model: str, fingerprint: str) -> TagHead | None:
    """Return the head for the model of this name or folder, if one was trained for this fingerprint."""
    for file in _possible_files(model):
        fingerprints, head = _read(file, file.stat().st_mtime_ns)
        if fingerprint in fingerprints:
            return head
    return None


def lacks_head(model: str, consequence: str) -> UserError:
    """Return the error for a model without a head, with what the user can do about it."""
    return UserError(
        f"the model {model} has no head that tells parts of speech, so {consequence}. Use --model small, "
        "or train a head with `python -m xllexeme.training.tagging` (see docs/training.md)"
    )


def _possible_files(model: str) -> Iterator[Path]:
    if os.path.isfile(Path(model, OWN_HEAD)):
        yield Path(model, OWN_HEAD)
    for folder in filter(None, (os.environ.get(HEADS_VARIABLE), str(PACKAGED_HEADS))):
        yield from sorted(Path(folder).glob("*.safetensors"))


@lru_cache(16)
def _read(file: Path, modified: int) -> tuple[list[str], TagHead]:
    """Return the fingerprints that a file names, and its head. It is read anew once it is `modified`."""
    try:
        with safe_open(file, "numpy") as content:
            described = content.metadata() or {}
            weights = [content.get_tensor(name).astype(np.float64) for name in _WEIGHTS]
        return described["fingerprints"].split(), TagHead(tuple(described["tags"].split()), *weights)
    except (KeyError, OSError, SafetensorError) as error:
        raise UserError(f"{file} is damaged, or no head for parts of speech ({first_line(error)})") from error
