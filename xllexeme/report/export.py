"""A snapshot's scores, usages and vectors as files for other tools."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow.compute as pc

from xllexeme.common.checks import checked_texts, one_or_several
from xllexeme.common.errors import UserError, did_you_mean
from xllexeme.queries.word_lookup import find_word
from xllexeme.report.destination import local_folder, replacing
from xllexeme.report.score_exports import write_matrices
from xllexeme.report.usage_exports import write_usages, write_vectors
from xllexeme.store.snapshots import Snapshot


class _Kind(NamedTuple):
    """A kind of export writes these `files`, given a snapshot, words, a folder and whether it may quote."""

    write: Callable[[Snapshot, list[str], Path, bool], None]
    files: list[str]


_KINDS = {
    "matrices": _Kind(write_matrices, ["scores.parquet", "scores.csv", "matrices.npz"]),
    "usages": _Kind(write_usages, ["wug"]),
    "vectors": _Kind(write_vectors, ["vectors.npy", "vectors.parquet"]),
}


def export(
    snapshot: Snapshot,
    out: str | os.PathLike[str],
    kinds: Sequence[str],
    words: Sequence[str] | None,
    text: bool,
) -> dict[str, Any]:
    """Write the files of these words, or of all. Without `text` they hold no sentences or metadata."""
    snapshot.require("score")
    folder = local_folder(out)
    kinds = _checked_kinds(kinds)
    if "usages" in kinds:
        _check_usages_allowed(folder, text)
    chosen = _chosen_words(snapshot, words)
    files = [file for kind in kinds for file in _KINDS[kind].files]
    with replacing(folder, files) as scratch:
        for kind in kinds:
            _KINDS[kind].write(snapshot, chosen, scratch, text)
    return {"words": len(chosen), "files": [str(Path(out, file)) for file in files]}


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


def _chosen_words(snapshot: Snapshot, given: Sequence[str] | None) -> list[str]:
    if given is None:
        return sorted(pc.unique(snapshot.table("samples").read(["word"], ordered=False)["word"]).to_pylist())
    return sorted({find_word(snapshot, word) for word in one_or_several(given)})
