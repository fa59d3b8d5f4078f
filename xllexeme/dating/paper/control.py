"""The paper's control: if its method can tell a chunk's document, a split by chunk flatters it."""

from collections.abc import Iterator, Sequence

import numpy as np

from xllexeme.common.errors import UserError
from xllexeme.dating.estimates import Row
from xllexeme.dating.folds import random_quarter
from xllexeme.dating.options import Options
from xllexeme.dating.paper.chunks import Chunks
from xllexeme.dating.paper.learning import fit_classifier
from xllexeme.dating.texts import Text

# A forest's size grows with the square of its classes.
_MOST_DOCUMENTS = 500


def control_rows(texts: Sequence[Text], options: Options) -> Iterator[Row]:
    """Yield for each classifier how often it names a held-out chunk's document, beside a blind guess."""
    chunks = Chunks([text.body for text in texts], options.language, options.chunk_sentences)
    documents = np.flatnonzero(np.bincount(chunks.sources) > 1)[:_MOST_DOCUMENTS]
    if len(documents) < 2:
        raise UserError("the control needs two documents of several chunks: lower --chunk-sentences")
    rows = np.flatnonzero(np.isin(chunks.sources, documents))
    is_tested = random_quarter(chunks.sources[rows], options.seed)
    learnt = rows[~is_tested]
    tested = rows[is_tested]
    longest_document = np.bincount(chunks.sources[learnt]).argmax()
    for method in ("paper", "bayes"):
        fitted = fit_classifier(method, chunks, learnt, chunks.sources[learnt], options.seed)
        yield {
            "method": method,
            "documents": len(documents),
            "chunks": len(tested),
            "accuracy": float(fitted.classifier.score(fitted.table[tested], chunks.sources[tested])),
            "chance": float(np.mean(chunks.sources[tested] == longest_document)),
        }
