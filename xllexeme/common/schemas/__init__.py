"""The store's tables, with the type and meaning of every column.

After a change here, `python -m xllexeme.store.describe` brings the repository's schemas/ up to date.
"""

from xllexeme.common.schemas.documents import DOCUMENTS, FILES, REJECTIONS
from xllexeme.common.schemas.layout import Column, Layout
from xllexeme.common.schemas.lookups import HOLDERS, POSTINGS, REMARKS, WORDINGS
from xllexeme.common.schemas.scores import MATRICES, MEANS, SCORES, STYLES
from xllexeme.common.schemas.senses import EXTRA_SAMPLES, EXTRA_USAGES, NOVELTIES, PROMISES, SENSES
from xllexeme.common.schemas.sentences import SENTENCES
from xllexeme.common.schemas.words import FREQUENCIES, INDEXED, SAMPLES, USAGES, VECTORS, VOCABULARY

__all__ = [
    "DOCUMENTS",
    "FILES",
    "FREQUENCIES",
    "HOLDERS",
    "INDEXED",
    "LAYOUTS",
    "MATRICES",
    "MEANS",
    "NOVELTIES",
    "POSTINGS",
    "PROMISES",
    "REJECTIONS",
    "REMARKS",
    "SAMPLES",
    "SCORES",
    "SENSES",
    "SENTENCES",
    "USAGES",
    "VECTORS",
    "WORDINGS",
    "Column",
    "Layout",
]

LAYOUTS = {
    "files": FILES,
    "rejections": REJECTIONS,
    "documents": DOCUMENTS,
    "sentences": SENTENCES,
    "holders": HOLDERS,
    "wordings": WORDINGS,
    "remarks": REMARKS,
    "postings": POSTINGS,
    "frequencies": FREQUENCIES,
    "vocabulary": VOCABULARY,
    "usages": USAGES,
    "samples": SAMPLES,
    "vectors": VECTORS,
    "indexed": INDEXED,
    "matrices": MATRICES,
    "means": MEANS,
    "styles": STYLES,
    "scores": SCORES,
    "extra_usages": EXTRA_USAGES,
    "extra_samples": EXTRA_SAMPLES,
    "promises": PROMISES,
    "senses": SENSES,
    "novelties": NOVELTIES,
}
