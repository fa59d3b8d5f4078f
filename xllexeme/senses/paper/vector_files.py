"""Files of word2vec vectors for the bags."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from xllexeme.common.errors import UserError, first_line, needs_extra

MOST_WORDS = 500_000


def load_vectors(path: str) -> Any:
    """Return gensim's vectors of the file's first words, which are its commonest, under lower-case keys."""
    with needs_extra("senses"):
        from gensim.models import KeyedVectors

    if not Path(path).is_file():
        raise UserError(f"{path}: no such file")
    binary = is_binary(path)
    try:
        vectors = KeyedVectors.load_word2vec_format(os.path.abspath(path), binary=binary, limit=MOST_WORDS)
    except (ValueError, EOFError, OSError, IndexError, MemoryError) as error:
        raise UserError(
            f"{path}: is not in word2vec's {'binary' if binary else 'text'} format, "
            f"with the counts of words and dimensions on its first line ({first_line(error)[:80]})"
        ) from error
    if len(vectors) == 0 or not np.isfinite(vectors.vectors).all():
        raise UserError(f"{path}: has no vectors, or one that is not finite")
    # Of several spellings of a word, the commonest is written last and so wins.
    vectors.key_to_index = {word.lower(): row for word, row in reversed(vectors.key_to_index.items()) if word}
    return vectors


def is_binary(path: str | os.PathLike[str]) -> bool:
    """Tell whether a file's name, such as words.bin or words.bin.gz, says that it is binary."""
    return ".bin" in Path(str(path).lower()).suffixes[-2:]
