"""Converting a model's stored vectors from 16 bits to 8, so that the smaller store costs no encoding."""

from dataclasses import replace

from xllexeme.pipeline.job import Job
from xllexeme.pipeline.spark.tasks import collect, spread
from xllexeme.store.codes import as_column, as_matrix
from xllexeme.store.data_files import DataFile
from xllexeme.store.manifest import Model
from xllexeme.store.vectors import holds_sentences


def narrow_vectors(job: Job, model: Model) -> None:
    """Move the vectors of the model's usages to its 8-bit table, if the settings ask for that one."""
    narrow = job.snapshot.vectors(model)
    wide = job.snapshot.vectors(replace(model, bits=16))
    moved = [file for file in wide.files if not holds_sentences(wide, file)]
    if model.bits != 8 or not moved:
        return

    def convert(file: DataFile) -> DataFile:
        rows = wide.read_file(file.name)
        vectors = as_column(as_matrix(rows["vector"]), bits=8)
        rows = rows.drop_columns("vector").append_column("vector", vectors)
        # The vectors of whole sentences have no form, and `similarity search` needs them in 16 bits.
        return narrow.write(rows.filter(rows["form"].to_numpy() != ""))

    converted = collect("converting vectors", spread(job.spark, moved).map(convert))
    job.snapshot.put(narrow.with_layer(converted))
    job.snapshot.put(wide.with_files(set(wide.files) - set(moved)))
