"""Parts: a file of documents and the file of their sentences, under one name."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.archive.documents import Date
from xllexeme.archive.metadata.days import days_of
from xllexeme.common.columns import with_column
from xllexeme.store.data_files import DataFile
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.tables import Table

# The postings name a part's sentences in blocks of so many, each of which is a row group.
BLOCK_ROWS = 1024
PART_TABLES = ("documents", "sentences")


class Part(NamedTuple):
    """The two files of one part."""

    documents: DataFile
    sentences: DataFile

    @property
    def name(self) -> str:
        """The name that both files have, each in its table's folder."""
        return self.documents.name


class Parts:
    """The way to read and write parts. It holds no list of them, so it is cheap to send to executors."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.documents = Table(snapshot.folder, "documents")
        self.sentences = Table(snapshot.folder, "sentences")

    def texts(self, name: str, rows: Sequence[int]) -> Iterator[str]:
        """Yield the text of these documents of a part."""
        counts = self.documents.read_file(name, ["sentences"])["sentences"].to_numpy()
        bounds = np.append(0, np.cumsum(counts))
        sentences = self.sentences.read_file(name, ["leading", "text", "trailing"])
        pieces = pc.binary_join_element_wise(*sentences.columns, "", null_handling="skip")
        for row in rows:
            yield "".join(pieces[bounds[row] : bounds[row + 1]].to_pylist())

    def present_sentences(self, name: str) -> np.ndarray:
        """Return the keys of a part's sentences, without those that `forget` has blanked."""
        documents = self.documents.read_file(name, ["id", "sentences"])
        keys = self.sentences.read_file(name, ["sentence"])["sentence"].to_numpy()
        return keys[is_present(documents)[document_rows(documents)]]


def document_rows(documents: pa.Table) -> np.ndarray:
    """Return the row of each sentence's document in a part. Both files are in the same order."""
    return np.repeat(np.arange(len(documents)), documents["sentences"].to_numpy())


def with_days(documents: pa.Table) -> pa.Table:
    """Fill in the first and last days, which the documents of formats 1 and 2 lack."""
    if not documents["first_day"].null_count:
        return documents
    dates = zip(*(documents[name].to_pylist() for name in ("date", "first_year", "last_year")), strict=True)
    firsts, lasts = np.array([days_of(Date(*date)) for date in dates]).T
    return with_column(with_column(documents, "first_day", firsts), "last_day", lasts)


def block_rows(blocks: np.ndarray, sentences: int) -> np.ndarray:
    """Return the rows of these sorted blocks of a part that has so many sentences."""
    rows = (blocks[:, None].astype(np.int64) * BLOCK_ROWS + np.arange(BLOCK_ROWS)).ravel()
    return rows[rows < sentences]


def document_count(snapshot: Snapshot) -> int:
    """Count a snapshot's documents, without the rows that `forget` has blanked.

    A run that has put other parts must settle its periods before it asks.
    """
    table = snapshot.table("documents")
    manifest = snapshot.manifest
    if not manifest.forgotten:
        return table.rows
    if snapshot.may_have_gaps:
        return int(is_present(table.read(["id"])).sum())
    return sum(manifest.periods.values()) + sum(manifest.left_out.values())


def has_documents(snapshot: Snapshot) -> bool:
    """Say whether any part has a document that is not blanked. The first one mostly does."""
    table = snapshot.table("documents")
    return any(is_present(table.read_file(file.name, ["id"])).any() for file in table.files)


def is_present(documents: pa.Table) -> np.ndarray:
    """Mark the rows of the documents table that `forget` has not blanked."""
    return pc.not_equal(documents["id"], "").to_numpy()


def parts_of(snapshot: Snapshot) -> list[Part]:
    """Return a snapshot's parts, in the order of their names."""
    documents = snapshot.table("documents").files
    sentences = snapshot.table("sentences").files
    return [Part(*files) for files in zip(documents, sentences, strict=True)]


def put_parts(snapshot: Snapshot, parts: Sequence[Part]) -> None:
    """Make these the only parts of a snapshot that is not yet published."""
    snapshot.put(Table(snapshot.folder, "documents", (part.documents for part in parts)))
    snapshot.put(Table(snapshot.folder, "sentences", (part.sentences for part in parts)))
