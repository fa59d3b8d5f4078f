"""Vectors that a query makes itself, with the store's own model and arithmetic."""

from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import batches
from xllexeme.common.errors import UserError
from xllexeme.common.progress import log, progress
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.store.citations import fetch
from xllexeme.store.codes import coded, decoded
from xllexeme.store.manifest import Model
from xllexeme.store.parts import Parts
from xllexeme.store.samples import scoring_model
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.vectors import as_read, load_vectors, vector_keys, without_vectors

if TYPE_CHECKING:
    from xllexeme.encoder.encoder import Encoder

# A query encodes at most so many usages. Memory then holds some 150 MB of vectors.
MOST_ENCODED = 50_000
_USAGES_AT_ONCE = 256
_WORTH_A_NOTE = 1000


class StoredModels:
    """This keeps a snapshot's models open between queries, and loads none before it is needed.

    `location` says where the model is, if it has moved.
    """

    def __init__(self, snapshot: Snapshot, location: str | None = None) -> None:
        self.snapshot = snapshot
        self._location = location
        self._encoders: dict[Model, Encoder] = {}
        # The vectors of the last word whose sample was encoded, since one command may ask about it twice.
        self.last_sample: dict[str, np.ndarray] = {}

    def encoder(self, model: Model) -> "Encoder":
        """Return one of the snapshot's models, once it is known to be the one that made the vectors."""
        # This imports the runtime, which bad arguments and stored vectors do not wait for.
        from xllexeme.encoder.encoder import Encoder

        if model not in self._encoders:
            checkpoint = Checkpoint.find(self._location or model.name).as_known_by([model.fingerprint])
            if checkpoint.fingerprint() != model.fingerprint:
                raise UserError(
                    f"{checkpoint.name} is not the model that made these vectors: "
                    "give --model the folder of that one, or run `xllexeme run` again"
                )
            # bf16 would need torch, whose import takes longer than any sentence.
            self._encoders[model] = Encoder.load(checkpoint, "cpu", model.precision("fp32"))
        return self._encoders[model]

    def vectors(self, word: str, usages: pa.Table) -> np.ndarray:
        """Return the vectors of at least one of a word's usages. Only those not stored are encoded."""
        model = scoring_model(self.snapshot, word)
        table = self.snapshot.vectors(model)
        _, firsts, key_of_usage = np.unique(vector_keys(usages), return_index=True, return_inverse=True)
        distinct = usages.take(firsts)
        is_new = np.isin(vector_keys(distinct), vector_keys(without_vectors(table, distinct)))
        found = []
        if not is_new.all():
            found.append(load_vectors(table, distinct.filter(~is_new)))
        if is_new.any():
            found.append(self._encoded(model, distinct.filter(is_new)))
        places = np.argsort(np.argsort(is_new, kind="stable"))
        return np.concatenate(found, dtype=np.float32)[places[key_of_usage]]

    def _encoded(self, model: Model, usages: pa.Table) -> np.ndarray:
        """Encode usages, and round their vectors as the stored ones are."""
        if len(usages) > MOST_ENCODED:
            raise UserError(
                f"this would encode {len(usages):,} usages, and a query encodes at most {MOST_ENCODED:,}: "
                "ask for fewer with --period or --where, as in --where year=1950"
            )
        encoder = self.encoder(model)
        if len(usages) >= _WORTH_A_NOTE:
            log.info("encoding %s usages", f"{len(usages):,}")
        sentences = fetch(Parts(self.snapshot).sentences, usages, "sentence_row", ["text", "reading"])
        spans = as_read(usages)
        columns = (pc.coalesce(sentences["reading"], sentences["text"]), spans["start"], spans["end"])
        readings = list(zip(*(column.to_pylist() for column in columns), strict=True))
        codes = []
        with progress("encoding", len(usages)) as update:
            for batch in batches(readings, _USAGES_AT_ONCE):
                codes.append(coded(encoder.encode(batch), model.bits))
                update(len(codes) * _USAGES_AT_ONCE)
        return decoded(np.concatenate(codes), model.bits)


def as_directions(vectors: np.ndarray) -> np.ndarray:
    """Return the vectors at a length of 1."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-30)
