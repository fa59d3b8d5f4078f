"""The exports of the scored usages: as sentences for annotators, and as vectors."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from xllexeme.common.columns import batches, runs
from xllexeme.common.errors import UserError
from xllexeme.queries.shown_senses import shown_senses
from xllexeme.queries.stored_model import StoredModels
from xllexeme.queries.usage_filters import with_labels
from xllexeme.queries.usage_labels import labels_where_known
from xllexeme.report import durel
from xllexeme.report.publishing import public_usages
from xllexeme.scoring.words import StoredWords
from xllexeme.store.citations import cite
from xllexeme.store.parts import Parts
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.vectors import load_vectors

_WORDS_AT_ONCE = 500
_WITHOUT_TEXT = ["word", "period", "document", "date"]
_UNSAFE_IN_NAME = re.compile(r"[^\w@ -]")


def write_usages(models: StoredModels, words: list[str], folder: Path, text: bool) -> None:
    """Write for each word a uses.csv and a file of its usages' senses, laid out as the WUG data sets are."""
    snapshot = models.snapshot
    (folder / "wug" / "senses").mkdir(parents=True)
    taken: set[str] = set()
    for usages in _batches(snapshot, words):
        cited = _cited(models, usages, text).drop_columns("metadata")
        for run in runs(cited["word"]):
            rows = cited[run].to_pylist()
            name = _folder_name(rows[0]["word"], taken)
            taken.add(name.casefold())
            file = folder / "wug" / "data" / name / "uses.csv"
            file.parent.mkdir(parents=True)
            file.write_text(durel.uses_file(rows), "utf-8", newline="")
            senses = folder / "wug" / "senses" / f"{name}.csv"
            senses.write_text(durel.clusters_file(rows), "utf-8", newline="")


def write_vectors(models: StoredModels, words: list[str], folder: Path, text: bool) -> None:
    """Write the vectors of the first model, which has encoded every word, and a table that names each row."""
    snapshot = models.snapshot
    vectors = snapshot.vectors(snapshot.manifest.models[0])
    count = sum(len(usages) for usages in _batches(snapshot, words))
    if not count:
        raise UserError("these words have no usages left")
    one_usage = next(_batches(snapshot, words)).slice(0, 1)
    _, width = load_vectors(vectors, one_usage).shape
    schema = _cited(models, one_usage, text).schema
    matrix = np.lib.format.open_memmap(folder / "vectors.npy", "w+", "<f2", (count, width))
    done = 0
    with pq.ParquetWriter(folder / "vectors.parquet", schema) as writer:
        for usages in _batches(snapshot, words):
            matrix[done : done + len(usages)] = load_vectors(vectors, usages)
            writer.write_table(_cited(models, usages, text))
            done += len(usages)
    matrix.flush()


def _batches(snapshot: Snapshot, words: list[str]) -> Iterator[pa.Table]:
    """Yield the words' scored usages, in tables that are not empty."""
    for batch in batches(words, _WORDS_AT_ONCE):
        usages = StoredWords.of(snapshot).usages_scored(snapshot.table("samples").lookup(batch))
        if len(usages):
            yield usages


def _cited(models: StoredModels, usages: pa.Table, text: bool) -> pa.Table:
    """Return the usages, which are in the order of their words, as `usages` lists them."""
    snapshot = models.snapshot
    cited = public_usages(cite(Parts(snapshot), usages))
    if not text:
        return cited.select(_WITHOUT_TEXT)
    by_word = {usages["word"][run.start].as_py(): usages[run] for run in runs(usages["word"])}
    labels = {
        shown.word.word: labels_where_known(snapshot, shown, by_word[shown.word.word])
        for shown in shown_senses(snapshot, list(by_word), models)
    }
    return with_labels(cited, pa.concat_tables(map(labels.get, by_word)))


def _folder_name(word: str, taken: set[str]) -> str:
    """Return a name that is safe on any disk, and is not among the `taken` ones in any case."""
    name = _UNSAFE_IN_NAME.sub(lambda found: _escaped(found[0]), durel.lemma(word))
    # Some disks do not tell Essen from essen.
    while name.casefold() in taken:
        name += "_"
    return name


def _escaped(character: str) -> str:
    return "%2E" if character == "." else quote(character, safe="")
