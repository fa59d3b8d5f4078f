"""Usages as arrays: texts in Arrow, and spans in NumPy."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.errors import UserError
from xllexeme.encoder.windows import beginnings

Usage = tuple[str, int, int]


@dataclass(frozen=True)
class Usages:
    """Usage `n` is the code points [starts[n], ends[n]) of text `owners[n]`. No two texts are equal."""

    texts: pa.LargeStringArray
    owners: np.ndarray
    starts: np.ndarray
    ends: np.ndarray

    def __len__(self) -> int:
        return len(self.owners)

    @classmethod
    def of(cls, usages: "Sequence[Usage] | Usages") -> "Usages":
        """Return usages as arrays, once their spans are checked."""
        if isinstance(usages, Usages):
            return usages
        numbers: dict[str, int] = {}
        rows = []
        for text, start, end in usages:
            check_span(text, start, end)
            rows.append((numbers.setdefault(text, len(numbers)), start, end))
        owners, starts, ends = np.array(rows, np.int64).reshape(-1, 3).T
        return cls(pa.array(list(numbers), pa.large_string()), owners, starts, ends)

    @classmethod
    def in_column(
        cls, texts: pa.Array | pa.ChunkedArray, rows: np.ndarray, starts: np.ndarray, ends: np.ndarray
    ) -> "Usages":
        """Return the usages in these rows of a column of texts, once their spans are checked."""
        texts = texts.cast(pa.large_string())
        if isinstance(texts, pa.ChunkedArray):
            texts = texts.combine_chunks()
        coded = pc.dictionary_encode(texts)
        owners = coded.indices.to_numpy().astype(np.int64)[rows]
        usages = cls(coded.dictionary, owners, starts.astype(np.int64), ends.astype(np.int64))
        usages._check_spans()
        return usages

    def text(self, usage: int) -> str:
        """Return the text of one usage."""
        return self.texts[int(self.owners[usage])].as_py()

    def cut_at_spans(self) -> pa.LargeStringArray:
        """Return three texts for each usage: what precedes its span, the span, and what follows."""
        texts = self.texts.take(self.owners)
        content, edges = text_bytes(texts)
        # Every byte but 0b10xxxxxx begins a character.
        byte_of_character = np.append(np.flatnonzero(content & 0xC0 != 0x80), len(content))
        before = np.searchsorted(byte_of_character, edges[:-1])
        cuts = np.stack([before, before + self.starts, before + self.ends], axis=1)
        return texts_of_bytes(content, np.append(byte_of_character[cuts], len(content)))

    def _check_spans(self) -> None:
        lengths = pc.utf8_length(self.texts).to_numpy()
        is_doubtful = (self.starts < 0) | (self.starts >= self.ends) | (self.ends > lengths[self.owners])
        if not is_doubtful.any():
            content, _ = text_bytes(self.texts)
            characters = np.frombuffer(str(content.data, "utf-8").encode("utf-32-le"), "<U1")
            is_doubtful = np.char.isspace(characters[beginnings(lengths)[self.owners] + self.starts])
        for usage in np.flatnonzero(is_doubtful).tolist():
            check_span(self.text(usage), self.starts[usage], self.ends[usage])


def check_span(text: str, start: int, end: int) -> None:
    """Raise a UserError unless the span lies within the text and holds more than white space."""
    if not 0 <= start < end <= len(text):
        raise UserError(
            f"the span [{start}, {end}) is empty or outside its text of {len(text)} characters: {text[:40]!r}"
        )
    if text[start:end].isspace():
        raise UserError(f"the span [{start}, {end}) holds only white space: {text[:40]!r}")


def text_bytes(texts: pa.LargeStringArray) -> tuple[np.ndarray, np.ndarray]:
    """Return the UTF-8 of all texts, and where in it each begins and the last one ends."""
    _, offsets, content = texts.buffers()
    edges = np.frombuffer(offsets, np.int64)[texts.offset : texts.offset + len(texts) + 1]
    return np.frombuffer(content, np.uint8)[edges[0] : edges[-1]], edges - edges[0]


def texts_of_bytes(content: np.ndarray, edges: np.ndarray) -> pa.LargeStringArray:
    """Return the texts between these edges in UTF-8, without a copy."""
    return pa.LargeStringArray.from_buffers(len(edges) - 1, pa.py_buffer(edges), pa.py_buffer(content))
