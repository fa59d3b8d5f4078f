"""Map one language's word vectors onto another's.

Here `source` is the language whose vectors are moved, and `target` the one whose vectors stay.
"""

from xllexeme.similarity.alignment.aligning import align

__all__ = ["align"]
