"""A large WordPiece vocabulary, of which a tokenizer gets only the pieces that its texts can contain."""

from typing import Any

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc
from tokenizers import Tokenizer
from tokenizers.models import WordPiece

from xllexeme.encoder.usages import text_bytes
from xllexeme.encoder.windows import ranges

# A piece's key is so many of its first bytes as one number, which is inverted if it continues a word.
_KEY_BYTES = 8
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(_KEY_BYTES + 1)], np.uint64)
# No word begins between two of these.
_IS_LETTER = np.array([bytes([byte]).isalpha() for byte in range(256)])


class WordPieces:
    """This holds the vocabulary in a few arrays, which take a tenth of a whole tokenizer's memory.

    Unused pieces never affect WordPiece, so each tokenizer that it makes gives what the whole one would.
    """

    def __init__(self, description: dict[str, Any]) -> None:
        """Take the content of BERT's tokenizer.json. Its added tokens will count as plain text."""
        model = description["model"]
        vocabulary = model["vocab"]
        self._unknown = {model["unk_token"]: vocabulary[model["unk_token"]]}
        emptied: dict[str, Any] = description | {
            "added_tokens": [],
            "model": model | {"vocab": self._unknown},
        }
        self._empty = Tokenizer.from_buffer(orjson.dumps(emptied))
        self._ids = np.fromiter(vocabulary.values(), np.int32)
        self._pieces = pa.array(vocabulary, pa.large_string(), size=len(vocabulary))
        content, edges = text_bytes(self._pieces)
        prefix = model["continuing_subword_prefix"]
        is_continuing = pc.starts_with(self._pieces, prefix).to_numpy(zero_copy_only=False)
        starts = np.where(is_continuing, edges[:-1] + len(prefix.encode()), edges[:-1])
        keys = _numbers_at_each_byte(content)[starts] & _MASKS[np.minimum(edges[1:] - starts, _KEY_BYTES)]
        np.invert(keys, out=keys, where=is_continuing)
        self._order = np.argsort(keys).astype(np.int32)
        self._keys = keys[self._order]

    def tokenizer_for(self, texts: list[str]) -> Tokenizer:
        """Return a tokenizer that is right for these texts."""
        empty = self._empty
        keys = _keys_in(empty.normalizer.normalize_str(" ".join(texts)))
        firsts = np.searchsorted(self._keys, keys, "left")
        is_found = self._keys.take(firsts, mode="clip") == keys
        firsts = firsts[is_found]
        chosen = self._order[ranges(firsts, np.searchsorted(self._keys, keys[is_found], "right") - firsts)]
        pieces = self._pieces.take(chosen).to_numpy(zero_copy_only=False)
        model = WordPiece(
            dict(zip(pieces, self._ids[chosen].tolist(), strict=True)) | self._unknown,
            unk_token=empty.model.unk_token,
            continuing_subword_prefix=empty.model.continuing_subword_prefix,
            max_input_chars_per_word=empty.model.max_input_chars_per_word,
        )
        tokenizer = Tokenizer(model)
        tokenizer.normalizer = empty.normalizer
        tokenizer.pre_tokenizer = empty.pre_tokenizer
        tokenizer.post_processor = empty.post_processor
        return tokenizer


def _keys_in(text: str) -> np.ndarray:
    """Return in order the keys of all pieces that a normalised text can contain."""
    content = np.frombuffer(f" {text} ".encode(), np.uint8)
    is_space = content == ord(" ")
    places = np.flatnonzero(~is_space)
    next_spaces = np.flatnonzero(is_space)[np.cumsum(is_space)[places]]
    numbers = _numbers_at_each_byte(content)[places] & _MASKS[np.minimum(next_spaces - places, _KEY_BYTES)]
    is_letter = _IS_LETTER[content]
    may_begin = ~(is_letter[places - 1] & is_letter[places])
    beginning = numbers[may_begin, None] & _MASKS
    continuing = _distinct(numbers[~is_space[places - 1]])[:, None] & _MASKS
    return _distinct(np.concatenate([beginning, ~continuing]))


def _numbers_at_each_byte(content: np.ndarray) -> np.ndarray:
    """Return a view of the number that begins at each byte, and at the end. Zeros follow the content."""
    padded = np.append(content, np.zeros(_KEY_BYTES, np.uint8))
    return np.ndarray(len(content) + 1, "<u8", padded.data, strides=(1,))


def _distinct(numbers: np.ndarray) -> np.ndarray:
    """Return what `np.unique` would, which hashes and is several times as slow."""
    ordered = np.sort(numbers, axis=None)
    return np.append(ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]])
