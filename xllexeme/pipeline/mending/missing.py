"""What a store still knows of the documents in its damaged parts, by which copies of them are recognised."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from xllexeme.common.columns import is_among
from xllexeme.pipeline.extract.ingest.changed_files import StoredFile
from xllexeme.pipeline.extract.ingest.holders import file_key
from xllexeme.store.parts import Part, Parts, is_present
from xllexeme.store.snapshots import Snapshot

Row = Mapping[str, Any]


class Missing:
    """The missing documents are known by their rows, or else by their sentences, or else by the holders."""

    def __init__(
        self,
        snapshot: Snapshot,
        damaged: list[Part],
        unreadable: Collection[str],
        files: dict[str, StoredFile],
    ) -> None:
        # By file and `document`. The file is None where only the sentences are left.
        self._known: Counter[tuple[str | None, int]] = Counter()
        # The keys in the holders table of the parts of which neither file is left.
        self._contents: set[int] | None = None
        # Those still to be found, if some of the parts' rows may be of forgotten documents.
        self._unseen: set[int] | None = None
        self.retained: set[tuple[str, int]] = set()
        parts = Parts(snapshot)
        rowless = []
        nameless = []
        for part in damaged:
            if parts.documents.path(part.name) not in unreadable:
                self._note_rows(parts, part)
                continue
            rowless.append(part.name)
            if parts.sentences.path(part.name) not in unreadable:
                self._note_sentences(parts, part)
            else:
                nameless.append(part)
        # The files that they may be of, or None if that can be any.
        self.files: set[str] | None = {file for file, _ in self._known if file is not None}
        self._nameless = sum(part.documents.rows for part in nameless)
        if not snapshot.has("holders"):
            self.files = None if rowless else self.files
        elif rowless:
            keys = _holders_keys(snapshot, rowless)
            self._widen_files(keys, files)
            self._contents = set().union(*(keys[part.name] for part in nameless))
            if snapshot.manifest.forgotten:
                self._unseen = self._contents - {*map(file_key, files), *snapshot.manifest.forgotten}

    @property
    def total(self) -> int:
        """The number of documents that have not been found."""
        nameless = self._nameless if self._unseen is None else min(self._nameless, len(self._unseen))
        return self._known.total() + nameless

    @property
    def is_unknown(self) -> bool:
        """Whether nothing at all is left by which some of them could be recognised."""
        return self._nameless > 0 and self._contents is None

    def by_file(self) -> Counter[str]:
        """Count those whose file is known."""
        return Counter(file for file, _ in self._known.elements() if file is not None)

    def claims_exactly(self, row: Row) -> bool:
        """Strike a document off if its own row in a damaged part names it, and say whether it did."""
        return self._strike((row["file"], row["document"]))

    def claims(self, row: Row) -> bool:
        """Strike a document off if a part whose rows are lost had its text, and say whether it did."""
        if self._strike((None, row["document"])):
            return True
        if self._nameless and row["content"] in (self._contents or ()):
            self._nameless -= 1
            if self._unseen:
                self._unseen.discard(row["content"])
            return True
        return False

    def _strike(self, key: tuple[str | None, int]) -> bool:
        if not self._known[key]:
            return False
        self._known[key] -= 1
        return True

    def _note_rows(self, parts: Parts, part: Part) -> None:
        documents = parts.documents.read_file(part.name, ["id", "file", "document", "retained"])
        for row in documents.filter(is_present(documents)).to_pylist():
            self._known[row["file"], row["document"]] += 1
            if row["retained"]:
                self.retained.add((row["file"], row["document"]))

    def _note_sentences(self, parts: Parts, part: Part) -> None:
        sentences = parts.sentences.read_file(part.name, ["document", "offset"])
        documents, offsets = (column.to_numpy() for column in sentences.columns)
        # Exact copies share their hash, and may follow each other.
        begins = np.append(True, (documents[1:] != documents[:-1]) | (offsets[1:] < offsets[:-1]))
        is_blanked = documents == 0
        self._known.update((None, document) for document in documents[begins & ~is_blanked].tolist())

    def _widen_files(self, keys: dict[str, set[int]], files: Collection[str]) -> None:
        named = set().union(*keys.values())
        held = {name for name in files if file_key(name) in named}
        self.files = held.union(self.files or ()) if files else None


def _holders_keys(snapshot: Snapshot, parts: list[str]) -> dict[str, set[int]]:
    """Return the keys of the files and of the contents that each of these parts held."""
    holders = snapshot.table("holders")
    keys: dict[str, set[int]] = {part: set() for part in parts}
    for file in holders.files if parts else []:
        rows = holders.read_file(file.name)
        for row in rows.filter(is_among(rows["part"], parts)).to_pylist():
            keys[row["part"]].add(row["key"])
    return keys
