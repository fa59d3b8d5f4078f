"""Measuring the index against exact search, and choosing how far a query has to look."""

from typing import NamedTuple

import numpy as np

from xllexeme.store.index.searching import Scope, Searcher

NEIGHBOURS = 10
QUERIES = 128
# New sentences lie further from the stored ones than these queries do, and the store will grow.
_RECALL_WANTED = 0.98
# What the choice of lists may lose. The rest is left to the codes.
_RECALL_OF_LISTS = 0.985
_FIRST_PROBES = 16
_SHORTLISTS = (25, 40, 60, 100, 200)
# A query's own vector and its copies would be too easy to find, and do not count.
_COPY = 1 - 1e-5
_MOST_COPIES = 100


class Neighbours:
    """The exact nearest of the vectors that some queries have been compared with, and the queries' copies."""

    def __init__(self, queries: np.ndarray) -> None:
        self.queries = queries
        self.cosines = np.full((len(queries), NEIGHBOURS), -np.inf, np.float32)
        self.places = np.full((len(queries), NEIGHBOURS), -1)
        self.copies: list[list[int]] = [[] for _ in queries]

    def compare(self, first: int, rows: np.ndarray) -> None:
        """Take in normalised vectors, which have the places from `first` on."""
        cosines = self.queries @ rows.T
        # Few are nearer than the best so far, so most queries need no more work.
        for query in np.flatnonzero(cosines.max(axis=1) > self.cosines[:, -1]).tolist():
            near = np.flatnonzero(cosines[query] > self.cosines[query, -1])
            is_copy = cosines[query, near] > _COPY
            self.copies[query] += (first + near[is_copy]).tolist()
            self._add(query, cosines[query, near[~is_copy]], first + near[~is_copy])

    def include(self, other: "Neighbours") -> None:
        """Take in what was found for the same queries among other vectors."""
        for query, copies in enumerate(other.copies):
            self.copies[query] += copies
            self._add(query, other.cosines[query], other.places[query])

    def _add(self, query: int, cosines: np.ndarray, places: np.ndarray) -> None:
        cosines = np.append(self.cosines[query], cosines)
        best = np.argsort(-cosines, kind="stable")[:NEIGHBOURS]
        self.cosines[query] = cosines[best]
        self.places[query] = np.append(self.places[query], places)[best]

    def recall(self, hits: np.ndarray, shortlist: int) -> float:
        """Return the share of the neighbours that are among so many first hits, and which rescoring finds."""
        found = []
        for places, exact, copies in zip(hits, self.places, self.copies, strict=True):
            if len(copies) <= _MOST_COPIES:
                found += np.isin(exact[exact >= 0], places[~np.isin(places, copies)][:shortlist]).tolist()
        return float(np.mean(found)) if found else 1.0


class Effort(NamedTuple):
    """How many lists a query probes and how many hits it rescores, and the recall that this gives."""

    probes: int
    shortlist: int
    recall: float


def least_effort(searcher: Searcher, within: list[Scope], exact: Neighbours) -> Effort:
    """Return the least effort that reaches the wanted recall, or else the most."""
    longest = _SHORTLISTS[-1]
    probes = min(_FIRST_PROBES, searcher.lists)
    while True:
        hits = searcher.search(exact.queries, longest + _MOST_COPIES, probes, within).places
        if exact.recall(hits, longest) >= _RECALL_OF_LISTS or probes == searcher.lists:
            break
        probes = min(probes * 2, searcher.lists)
    shortlist = next((size for size in _SHORTLISTS if exact.recall(hits, size) >= _RECALL_WANTED), longest)
    return Effort(probes, shortlist, exact.recall(hits, shortlist))
