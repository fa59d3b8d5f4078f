"""Find a passage's translations and reprints among the sentences of a store."""

from xllexeme.similarity.search.passage_search import PassageSearch

__all__ = ["PassageSearch"]
