"""A store's scores, usages and vectors as files for other tools."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from xllexeme.api import Store
from xllexeme.change.measures import STORED
from xllexeme.common.checks import checked_texts, one_or_several
from xllexeme.common.columns import batches, positions_in, runs
from xllexeme.common.errors import UserError, did_you_mean
from xllexeme.common.spreadsheets import write_csv
from xllexeme.queries.word_lookup import find_word
from xllexeme.report import durel
from xllexeme.report.destination import local_folder, replacing
from xllexeme.report.publishing import public_scores, public_usages
from xllexeme.store.citations import cite
from xllexeme.store.parts import Parts
from xllexeme.store.samples import scored_usages
from xllexeme.store.vectors import load_vectors

_WORDS_AT_ONCE = 500
# The six arrays then take 4.8 GB.
_MOST_CELLS = 100_000_000
_WITHOUT_TEXT = ["word", "period", "document", "date"]


def export(
    store: Store, out: str | os.PathLike[str], kinds: Sequence[str], words: Sequence[str] | None, text: bool
) -> dict[str, Any]:
    """Write the files of these words, or of all. Without `text` they hold no sentences or metadata."""
    store.snapshot.require("score")
    folder = local_folder(out)
    kinds = list(dict.fromkeys(kind.lower() for kind in checked_texts("a kind of export", kinds)))
    if unknown := [kind for kind in kinds if kind not in _KINDS]:
        raise UserError(
            f"cannot export {unknown[0]!r}{did_you_mean(unknown[0], _KINDS)}: use {', '.join(_KINDS)}"
        )
    if "usages" in kinds and not text:
        raise UserError("usages are sentences, so --no-text leaves nothing of them: export them apart")
    if "usages" in kinds and (taken := folder / "wug").exists():
        raise UserError(
            f"{taken} may hold judgments by now, so it is not replaced: give --out another folder"
        )
    sampled = pc.unique(store.snapshot.table("samples").read(["word"])["word"]).to_pylist()
    if words is not None:
        words = [find_word(store.snapshot, word) for word in one_or_several(words)]
    chosen = sorted(set(sampled if words is None else words))
    names = [name for kind in kinds for name in _KINDS[kind][1]]
    with replacing(folder, names) as scratch:
        for kind in kinds:
            _KINDS[kind][0](store, chosen, scratch, text)
    return {"words": len(chosen), "files": [str(Path(out, name)) for name in names]}


def _matrices(store: Store, words: list[str], folder: Path, text: bool) -> None:
    if (cells := len(words) * len(store.periods) ** 2) > _MOST_CELLS:
        raise UserError(
            f"{cells:,} cells are over the limit of {_MOST_CELLS:,}: choose words with -n or --words"
        )
    rows = store.top(all=True)
    rows = rows.filter(positions_in(rows["word"], words) >= 0)
    rows = public_scores(rows, store.snapshot.manifest, quoting=text)
    pq.write_table(rows, folder / "scores.parquet")
    with (folder / "scores.csv").open("w", encoding="utf-8", newline="") as file:
        lines = (row for batch in rows.to_batches(1 << 16) for row in batch.to_pylist())
        write_csv(file, lines, rows.column_names)
    word = positions_in(rows["word"], words)
    a, b = (positions_in(rows[side], store.periods) for side in ("period_a", "period_b"))
    arrays: dict[str, Any] = {"words": np.array(words), "periods": np.array(store.periods)}
    for name in (*STORED, "p", "q"):
        arrays[name] = np.full((len(words), len(store.periods), len(store.periods)), np.nan)
        arrays[name][word, a, b] = arrays[name][word, b, a] = rows[name].to_numpy()
    np.savez_compressed(folder / "matrices.npz", **arrays)


def _batches(store: Store, words: list[str]) -> Iterator[pa.Table]:
    for batch in batches(words, _WORDS_AT_ONCE):
        rows = scored_usages(store.snapshot.table("usages"), store.snapshot.table("samples").lookup(batch))
        if len(rows):
            yield rows


def _usages(store: Store, words: list[str], folder: Path, text: bool) -> None:
    (folder / "wug").mkdir()
    taken: set[str] = set()
    for rows in _batches(store, words):
        cited = _cited(Parts(store.snapshot), rows, text).drop_columns("metadata")
        for own in (cited[run].to_pylist() for run in runs(cited["word"])):
            lemma = durel.lemma(own[0]["word"])
            name = re.sub(r"[^\w@ -]", lambda found: quote(found[0], "").replace(".", "%2E"), lemma)
            # Some disks do not tell Essen from essen.
            while name.casefold() in taken:
                name += "_"
            taken.add(name.casefold())
            file = folder / "wug" / "data" / name / "uses.csv"
            file.parent.mkdir(parents=True)
            file.write_text(durel.uses_file(own), "utf-8", newline="")


def _cited(parts: Parts, usages: pa.Table, text: bool) -> pa.Table:
    cited = public_usages(cite(parts, usages))
    return cited if text else cited.select(_WITHOUT_TEXT)


def _vectors(store: Store, words: list[str], folder: Path, text: bool) -> None:
    """Those of the first model, which has encoded every word."""
    snapshot, done = store.snapshot, 0
    table, parts = snapshot.vectors(snapshot.manifest.models[0]), Parts(snapshot)
    count, first = sum(map(len, _batches(store, words))), next(_batches(store, words), None)
    if first is None:
        raise UserError("these words have no usages left")
    shape = count, load_vectors(table, first[:1]).shape[1]
    matrix = np.lib.format.open_memmap(folder / "vectors.npy", "w+", "<f2", shape)
    with pq.ParquetWriter(folder / "vectors.parquet", _cited(parts, first[:1], text).schema) as writer:
        for rows in _batches(store, words):
            matrix[done : done + len(rows)] = load_vectors(table, rows)
            writer.write_table(_cited(parts, rows, text))
            done += len(rows)
    matrix.flush()


_KINDS: dict[str, tuple[Callable[[Store, list[str], Path, bool], None], list[str]]] = {
    "matrices": (_matrices, ["scores.parquet", "scores.csv", "matrices.npz"]),
    "usages": (_usages, ["wug"]),
    "vectors": (_vectors, ["vectors.npy", "vectors.parquet"]),
}
