"""Trains word2vec vectors on an archive, for the sense bags."""

import os
from pathlib import Path
from typing import Any

from xllexeme.archive.options import ReadOptions
from xllexeme.common.errors import UserError, needs_extra
from xllexeme.common.output_files import written_whole
from xllexeme.dating.texts import read_texts
from xllexeme.senses.paper.context_words import content_words
from xllexeme.senses.paper.vector_files import is_binary

_MOST_DIMENSIONS = 1024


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
    """Train skip-gram vectors into the new file `out`, and return a summary.

    It runs on one thread, so that a seed gives the same vectors. The text waits on disk.
    """
    with needs_extra("senses vectors"):
        from gensim.models import Word2Vec
        from gensim.models.word2vec import LineSentence

    if os.path.lexists(out):
        raise UserError(f"{out} exists: name a new file")
    if epochs < 1 or min_count < 1 or seed < 0 or not 1 <= dimensions <= _MOST_DIMENSIONS:
        raise UserError(
            f"--epochs and --min-count start at 1, --seed at 0, and --dimensions is 1 to {_MOST_DIMENSIONS}"
        )
    with written_whole(Path(out).absolute()) as unfinished:
        corpus = unfinished.with_name(f"{unfinished.name}.words")
        _write_corpus(archive, reading or ReadOptions(), corpus)
        sentences = LineSentence(str(corpus))
        model = Word2Vec(vector_size=dimensions, min_count=min_count, sg=1, workers=1, seed=seed % 2**32)
        model.build_vocab(sentences)
        if len(model.wv) == 0:
            raise UserError(f"{archive}: no word occurs {min_count} times: see --min-count")
        model.train(sentences, total_examples=model.corpus_count, epochs=epochs)
        model.wv.save_word2vec_format(str(unfinished), binary=is_binary(out))
    return {
        "words": len(model.wv),
        "dimensions": dimensions,
        "tokens": model.corpus_total_words,
        "out": str(out),
    }


def _write_corpus(archive: str | os.PathLike[str], options: ReadOptions, corpus: Path) -> None:
    """Write each document's content words as one line, in lower case."""
    with corpus.open("w", encoding="utf-8") as file:
        for text in read_texts(archive, options, undated=True):
            words = [word.lower() for word in content_words(text.body)]
            file.write(" ".join(words) + "\n")
