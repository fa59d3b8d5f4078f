"""The part of a word's profile that follows from its sentences."""

from collections.abc import Collection

import pyarrow as pa

from xllexeme.queries.earliest import earliest_usages
from xllexeme.queries.profile.collocates import Collocates
from xllexeme.queries.profile.portrait import Portrait, Profile
from xllexeme.store.citations import cite
from xllexeme.store.parts import Parts
from xllexeme.store.snapshots import Snapshot

_QUOTED = ["period", "document", "date", "text", "start", "end", "file"]


class Quoter:
    """A quoter completes the portraits of some words. The sentences of many are read together."""

    def __init__(self, snapshot: Snapshot, words: Collection[str]) -> None:
        self._parts = Parts(snapshot)
        self._earliest = earliest_usages(snapshot, words)
        self._collocates = Collocates(snapshot)

    def completed(self, portraits: list[Portrait]) -> list[Profile]:
        """Return the profiles with their earliest usages, and their senses' examples and neighbours."""
        if portraits:
            self._add_examples(portraits)
            self._add_neighbours(portraits)
        profiles = [portrait.profile for portrait in portraits]
        return [profile | {"earliest": self._earliest.get(profile["word"])} for profile in profiles]

    def _add_examples(self, portraits: list[Portrait]) -> None:
        cited = cite(self._parts, pa.concat_tables(portrait.examples for portrait in portraits))
        quotations = iter(cited.select(_QUOTED).to_pylist())
        for portrait in portraits:
            for example in portrait.examples.select(["cluster", "point"]).to_pylist():
                sense = portrait.profile["senses"][example["cluster"]]
                sense["examples"].append(next(quotations) | {"point": example["point"]})

    def _add_neighbours(self, portraits: list[Portrait]) -> None:
        surveyed = pa.concat_tables(portrait.surveyed for portrait in portraits)
        contexts = iter(self._collocates.contexts(surveyed))
        for portrait in portraits:
            senses = portrait.profile["senses"]
            by_cluster: list[list[set[str]]] = [[] for _ in senses]
            for cluster in portrait.surveyed["cluster"].to_pylist():
                by_cluster[cluster].append(next(contexts))
            for sense, telling in zip(senses, self._collocates.telling(by_cluster), strict=True):
                sense["neighbours"] = telling
