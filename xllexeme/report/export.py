"""A snapshot's scores, usages and vectors as files for other tools."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow.compute as pc

from xllexeme.common.checks import checked_texts, one_or_several
from xllexeme.common.errors import UserError, did_you_mean
from xllexeme.queries.stored_model import StoredModels
from xllexeme.queries.word_lookup import find_any_word, find_word
from xllexeme.report.destination import local_folder, replacing
from xllexeme.report.score_exports import write_matrices
from xllexeme.report.sense_exports import write_senses
from xllexeme.report.usage_exports import write_usages, write_vectors
from xllexeme.scoring.senses.reading import sensed_words
from xllexeme.store.snapshots import Snapshot


class _Kind(NamedTuple):
    """A kind of export writes these `files`, given the store, words, a folder and whether it may quote."""

    write: Callable[[StoredModels, list[str], Path, bool], None]
    files: list[str]


_KINDS = {
    "matrices": _Kind(write_matrices, ["scores.parquet", "scores.csv", "matrices.npz"]),
    "senses": _Kind(write_senses, ["senses.parquet", "senses.csv"]),
    "usages": _Kind(write_usages, ["wug"]),
    "vectors": _Kind(write_vectors, ["vectors.npy", "vectors.parquet"]),
}


def export(
    models: StoredModels,
    out: str | os.PathLike[str],
    kinds: Sequence[str],
    words: Sequence[str] | None,
    text: bool,
) -> dict[str, Any]:
    """Write the files of these words, or of all. Without `text` they hold no sentences or metadata."""
    snapshot = models.snapshot
    snapshot.require("score")
    folder = local_folder(out)
    kinds = _checked_kinds(kinds)
    if "usages" in kinds:
        _check_usages_allowed(folder, text)
    chosen = {kind: _chosen_words(snapshot, words, kind) for kind in kinds}
    files = [file for kind in kinds for file in _KINDS[kind].files]
    with replacing(folder, files) as scratch:
        for kind in kinds:
            _KINDS[kind].write(models, chosen[kind], scratch, text)
    return {
        "words": max(map(len, chosen.values()), default=0),
        "files": [str(Path(out, file)) for file in files],
    }


def _checked_kinds(given: Sequence[str]) -> list[str]:
    """Return each kind once, in lower case."""
    kinds = [kind.lower() for kind in checked_texts("a kind of export", given)]
    for kind in kinds:
        if kind not in _KINDS:
            raise UserError(f"cannot export {kind!r}{did_you_mean(kind, _KINDS)}: use {', '.join(_KINDS)}")
    return list(dict.fromkeys(kinds))


def _check_usages_allowed(folder: Path, text: bool) -> None:
    if not text:
        raise UserError("usages are sentences, so --no-text leaves nothing of them: export them apart")
    wug = folder / "wug"
    if wug.exists():
        raise UserError(f"{wug} may hold judgments by now, so it is not replaced: give --out another folder")


def _chosen_words(snapshot: Snapshot, given: Sequence[str] | None, kind: str) -> list[str]:
    """Return the words of one kind of export. Any word has senses, and only a sampled one the rest."""
    if kind == "senses":
        if given is None:
            return sorted(sensed_words(snapshot).to_pylist())
        return sorted({find_any_word(snapshot, word) for word in one_or_several(given)})
    if given is None:
        return sorted(pc.unique(snapshot.table("samples").read(["word"], ordered=False)["word"]).to_pylist())
    return sorted({find_word(snapshot, word) for word in one_or_several(given)})
