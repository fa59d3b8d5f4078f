"""Parts: a file of documents and the file of their sentences, under one name."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.store.snapshots import Snapshot
from xllexeme.store.tables import DataFile, Table


class Part(NamedTuple):
    documents: DataFile
    sentences: DataFile

    @property
    def name(self) -> str:
        return self.documents.name


class Parts:
    """Reads and writes parts. It holds no list of them, so it is cheap to send to executors."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.documents = Table(snapshot.folder, "documents")
        self.sentences = Table(snapshot.folder, "sentences")

    def texts(self, name: str, rows: Sequence[int]) -> Iterator[str]:
        """Yield the text of these documents of a part."""
        ends = np.cumsum(self.documents.read_file(name, ["sentences"])[0].to_numpy())
        sentences = self.sentences.read_file(name, ["leading", "text", "trailing"])
        pieces = pc.binary_join_element_wise(*sentences.columns, "", null_handling="skip")
        for row in rows:
            yield "".join(pieces[ends[row - 1] if row else 0 : ends[row]].to_pylist())

    def present_sentences(self, name: str) -> np.ndarray:
        """Return the keys of a part's sentences, without those that `forget` has blanked."""
        documents = self.documents.read_file(name, ["id", "sentences"])
        keys = self.sentences.read_file(name, ["sentence"])["sentence"].to_numpy()
        return keys[is_present(documents)[owners(documents)]]


def owners(documents: pa.Table) -> np.ndarray:
    """For each sentence of a part, its document's row. Both files are in the same order."""
    return np.repeat(np.arange(len(documents)), documents["sentences"].to_numpy())


def document_count(snapshot: Snapshot) -> int:
    """Without the rows that `forget` has blanked."""
    table = snapshot.table("documents")
    return int(is_present(table.read(["id"])).sum()) if snapshot.manifest.forgotten else table.rows


def is_present(documents: pa.Table) -> np.ndarray:
    return pc.not_equal(documents["id"], "").to_numpy()


def parts_of(snapshot: Snapshot) -> list[Part]:
    files = zip(snapshot.table("documents").files, snapshot.table("sentences").files, strict=True)
    return [Part(*pair) for pair in files]


def put_parts(snapshot: Snapshot, parts: Sequence[Part]) -> None:
    snapshot.put(Table(snapshot.folder, "documents", (part.documents for part in parts)))
    snapshot.put(Table(snapshot.folder, "sentences", (part.sentences for part in parts)))
