"""word2vec vectors, loaded from a file or trained on an archive."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from xllexeme.archive.options import ReadOptions
from xllexeme.common.errors import UserError, first_line, needs_extra
from xllexeme.common.output_files import written_whole
from xllexeme.senses.targets import content_words

MOST_WORDS = 500_000
_MOST_DIMENSIONS = 1024


def load(path: str) -> Any:
    """gensim's vectors of the file's first words, which are its commonest, under lower-case keys."""
    with needs_extra("senses"):
        from gensim.models import KeyedVectors

    if not Path(path).is_file():
        raise UserError(f"{path}: no such file")
    try:
        vectors = KeyedVectors.load_word2vec_format(
            os.path.abspath(path), binary=_is_binary(path), limit=MOST_WORDS
        )
    except (ValueError, EOFError, OSError, IndexError, MemoryError) as error:
        raise UserError(
            f"{path}: is not in word2vec's {'binary' if _is_binary(path) else 'text'} format, "
            f"with the counts of words and dimensions on its first line ({first_line(error)[:80]})"
        ) from error
    if not (len(vectors) and np.isfinite(vectors.vectors).all()):
        raise UserError(f"{path}: has no vectors, or one that is not finite")
    vectors.key_to_index = {word.lower(): row for word, row in reversed(vectors.key_to_index.items()) if word}
    return vectors


def train(
    archive: str | os.PathLike[str],
    out: str | os.PathLike[str],
    reading: ReadOptions | None = None,
    *,
    dimensions: int = 100,
    epochs: int = 5,
    min_count: int = 5,
    seed: int = 0,
) -> dict[str, Any]:
    """Skip-gram on one thread, so that a seed gives the same vectors. The text waits on disk."""
    with needs_extra("senses vectors"):
        from gensim.models import Word2Vec
        from gensim.models.word2vec import LineSentence

    from xllexeme.dating.texts import read_texts

    if os.path.lexists(out):
        raise UserError(f"{out} exists: name a new file")
    if min(dimensions, epochs, min_count, seed + 1) < 1 or dimensions > _MOST_DIMENSIONS:
        raise UserError(
            f"--epochs and --min-count start at 1, --seed at 0, and --dimensions is 1 to {_MOST_DIMENSIONS}"
        )
    with written_whole(Path(out).absolute()) as unfinished:
        corpus = unfinished.with_name(f"{unfinished.name}.words")
        with corpus.open("w", encoding="utf-8") as file:
            for text in read_texts(archive, reading or ReadOptions(), undated=True):
                print(*map(str.lower, content_words(text.body)), file=file)
        sentences = LineSentence(str(corpus))
        model = Word2Vec(vector_size=dimensions, min_count=min_count, sg=1, workers=1, seed=seed % 2**32)
        model.build_vocab(sentences)
        if not len(model.wv):
            raise UserError(f"{archive}: no word occurs {min_count} times: see --min-count")
        model.train(sentences, total_examples=model.corpus_count, epochs=epochs)
        model.wv.save_word2vec_format(str(unfinished), binary=_is_binary(out))
    return {
        "words": len(model.wv),
        "dimensions": dimensions,
        "tokens": model.corpus_total_words,
        "out": str(out),
    }


def _is_binary(path: str | os.PathLike[str]) -> bool:
    return ".bin" in Path(str(path).lower()).suffixes[-2:]
