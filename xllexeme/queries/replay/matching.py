"""Finding anchors among cited usages, after their documents may have been moved or edited."""

from collections import defaultdict
from difflib import SequenceMatcher
from functools import cached_property

import pyarrow as pa

from xllexeme.store.curation.anchors import Anchor, spot_of

# An edited sentence is known by so many characters on each side of the word, of which this part is left.
_CONTEXT = 80
_LEAST_LIKENESS = 0.85


class CitedUsages:
    """This looks up rows that have a `document`, `text`, `start` and `end`."""

    def __init__(self, cited: pa.Table) -> None:
        self._rows = cited.select(["document", "text", "start", "end"]).to_pylist()

    def repeats_of(self, anchor: Anchor) -> list[int]:
        """Return the rows that have the anchor's sentence and its place in that, in whichever document."""
        return self._by_spot.get(anchor.spot, [])

    def edits_of(self, anchor: Anchor) -> list[int]:
        """Return the row of the anchor's document that nearly has its sentence, if exactly one does."""
        wanted = _around(anchor.text, anchor.start, anchor.end)
        alike = []
        for number in self._by_document.get(anchor.source.id, []):
            row = self._rows[number]
            found = _around(row["text"], row["start"], row["end"])
            if SequenceMatcher(None, wanted, found, autojunk=False).ratio() >= _LEAST_LIKENESS:
                alike.append(number)
        return alike if len(alike) == 1 else []

    def rows_of(self, anchor: Anchor) -> list[int]:
        """Return the anchor's own row. If its document has another id now, that is any of its repeats."""
        repeats = self.repeats_of(anchor)
        own = [number for number in repeats if self._rows[number]["document"] == anchor.source.id]
        return own or repeats or self.edits_of(anchor)

    @cached_property
    def _by_spot(self) -> dict[int, list[int]]:
        numbers = defaultdict(list)
        for number, row in enumerate(self._rows):
            numbers[spot_of(row["text"], row["start"])].append(number)
        return numbers

    @cached_property
    def _by_document(self) -> dict[str, list[int]]:
        numbers = defaultdict(list)
        for number, row in enumerate(self._rows):
            numbers[row["document"]].append(number)
        return numbers


def _around(text: str, start: int, end: int) -> str:
    """Return the span in brackets with its context, so that two usages in one sentence differ."""
    marked = f"{text[:start][-_CONTEXT:]}[{text[start:end]}]{text[end:][:_CONTEXT]}"
    return " ".join(marked.split())
