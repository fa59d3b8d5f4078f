"""Following a snapshot's usages to their sentences and their vectors, in bounded memory."""

from collections.abc import Iterator

import pyarrow as pa

from xllexeme.common.columns import positions_in, runs, sort_by
from xllexeme.store.extra_samples import SampleTables, UsageTables, sense_samples
from xllexeme.store.manifest import Model
from xllexeme.store.parts import Parts, parts_of
from xllexeme.store.samples import in_portions
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.vectors import without_vectors

# A part is read once for so many usages, each of which takes 20 bytes.
_USAGES_AT_ONCE = 8_000_000


def check_sentences(snapshot: Snapshot, tables: SampleTables) -> None:
    """Check that each sampled usage points at its sentence."""
    parts = parts_of(snapshot)
    sentences = Parts(snapshot).sentences
    for pointers in _pointers(snapshot, tables):
        for run in runs(pointers["part"]):
            in_part = pointers[run]
            number = in_part["part"][0].as_py()
            rows = in_part["sentence_row"].to_numpy()
            if number < 0 or rows.max() >= parts[number].sentences.rows:
                raise snapshot.folder.damaged(tables.usages, "points at sentences that are not there")
            stored = sentences.take(parts[number].name, rows, ["sentence"])
            if not stored["sentence"].equals(in_part["sentence"]):
                raise snapshot.folder.damaged(
                    tables.usages, f"points at the wrong sentences of {parts[number].name}"
                )


def check_vectors(snapshot: Snapshot, model: Model) -> None:
    """Check that the sampled usages have a model's vectors. A second model has only the confirmed words'."""
    samples = sense_samples(snapshot)
    if model != snapshot.manifest.models[0]:
        samples = samples.filter(samples["confirmed"])
    usages = UsageTables.of(snapshot)
    vectors = snapshot.vectors(model)
    lacking = sum(len(without_vectors(vectors, usages.rows(some))) for some in in_portions(samples))
    if lacking:
        raise snapshot.folder.damaged(vectors.name, f"lacks the vectors of {lacking:,} usages")


def _pointers(snapshot: Snapshot, tables: SampleTables) -> Iterator[pa.Table]:
    """Yield the usages' `sentence`, `sentence_row` and the number of their `part`, sorted by that."""
    names = pa.array([part.name for part in parts_of(snapshot)], pa.string())
    usages = snapshot.table(tables.usages)
    waiting: list[pa.Table] = []
    for samples in in_portions(snapshot.table(tables.samples).read(["word", "drawn"])):
        words = samples["word"].unique().to_pylist()
        rows = usages.lookup(words, ["sentence", "sentence_row", "part"], ordered=False)
        waiting.append(rows.drop_columns("part").append_column("part", [positions_in(rows["part"], names)]))
        if sum(map(len, waiting)) >= _USAGES_AT_ONCE:
            yield sort_by(pa.concat_tables(waiting), "part")
            waiting = []
    if sum(map(len, waiting)):
        yield sort_by(pa.concat_tables(waiting), "part")
