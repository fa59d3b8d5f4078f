"""Sentence similarity across languages, and the search for a passage's translations and reprints."""

from typing import TYPE_CHECKING

from xllexeme.common.lazy import on_first_use

if TYPE_CHECKING:
    from xllexeme.similarity.alignment import align
    from xllexeme.similarity.loading import load
    from xllexeme.similarity.search import PassageSearch
    from xllexeme.similarity.training import train

__all__ = ["PassageSearch", "align", "load", "train"]

_HOMES = {"PassageSearch": "search", "align": "alignment", "load": "loading", "train": "training"}
__getattr__ = on_first_use(__name__, _HOMES)
