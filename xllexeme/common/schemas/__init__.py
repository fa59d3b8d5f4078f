"""The store's tables, with the type and meaning of every column.

After a change here, `python -m xllexeme.store.describe` brings the repository's schemas/ up to date.
"""

from xllexeme.common.schemas.documents import DOCUMENTS, FILES, REJECTIONS
from xllexeme.common.schemas.layout import Column, Layout
from xllexeme.common.schemas.sentences import SENTENCES
from xllexeme.common.schemas.words import FREQUENCIES, SAMPLES, SCORES, USAGES, VECTORS

__all__ = [
    "DOCUMENTS",
    "FILES",
    "FREQUENCIES",
    "LAYOUTS",
    "REJECTIONS",
    "SAMPLES",
    "SCORES",
    "SENTENCES",
    "USAGES",
    "VECTORS",
    "Column",
    "Layout",
]

LAYOUTS = {
    "files": FILES,
    "rejections": REJECTIONS,
    "documents": DOCUMENTS,
    "sentences": SENTENCES,
    "frequencies": FREQUENCIES,
    "usages": USAGES,
    "samples": SAMPLES,
    "vectors": VECTORS,
    "scores": SCORES,
}
