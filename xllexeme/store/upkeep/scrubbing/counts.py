"""What some documents add to a snapshot's counts, so that it can be taken off again."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import with_column
from xllexeme.common.errors import UserError
from xllexeme.common.hashing import hash_data
from xllexeme.common.schemas import FREQUENCIES
from xllexeme.contexts import metadata
from xllexeme.contexts.analysis import Analysis
from xllexeme.contexts.listed_words import parse_listed_words
from xllexeme.contexts.occurrences import find_occurrences
from xllexeme.contexts.surroundings import Surroundings
from xllexeme.settings import Settings
from xllexeme.store.cells import cell_positions
from xllexeme.store.manifest import Manifest
from xllexeme.store.parts import Parts, document_rows, parts_of
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.upkeep.removal import Removal
from xllexeme.store.upkeep.scrubbing.placing import FILTERED_OUT, LEFT_OUT, ceases_to_count, periods_of

# The columns of the frequencies, each with what is gathered from the occurrences to give it.
_COUNTS = {
    "count": ("counts", "sum"),
    "occurrences": ("counts", "count"),
    "capitals": ("capital", "sum"),
    "documents": ("owner", "count_distinct"),
}


@dataclass
class Contribution:
    """The documents, running words and usages that a removal takes from a snapshot."""

    # By period, or by why they are left out.
    documents: Counter[str] = field(default_factory=Counter)
    # Of those that --where keeps, by their first and last years.
    years: Counter[tuple[int, int]] = field(default_factory=Counter)
    in_shared_units: int = 0
    # By period.
    tokens: Counter[str] = field(default_factory=Counter)
    # As rows of the frequencies table.
    cells: pa.Table = field(default_factory=FREQUENCIES.schema.empty_table)

    @property
    def key(self) -> int:
        """A hash of what is taken from the cells."""
        return hash_data(self.cells.to_pydict())

    def take_off_totals(self, manifest: Manifest) -> None:
        """Lower a snapshot's counts of documents and of running words."""
        manifest.periods = _lowered(manifest.periods, self.documents)
        manifest.left_out = _lowered(manifest.left_out, self.documents)
        manifest.tokens = _lowered(manifest.tokens, self.tokens)
        years = Counter({(first, last): count for first, last, count in manifest.years}) - self.years
        manifest.years = [[first, last, count] for (first, last), count in years.items()]
        manifest.in_shared_units = max(manifest.in_shared_units - self.in_shared_units, 0)

    def taken_off_frequencies(self, rows: pa.Table) -> pa.Table:
        """Return the rows with all their counts lowered, and none of a word that no longer occurs."""
        for name in _COUNTS:
            rows = self._taken_off(rows, name, least=0)
        # Formats 1 and 2 have only `count`.
        return rows.filter(pc.greater(pc.coalesce(rows["occurrences"], rows["count"]), 0))

    def taken_off_samples(self, rows: pa.Table) -> pa.Table:
        """Return the rows with `count` lowered. A sample that still has usages must keep one."""
        return self._taken_off(rows, "count", least=1)

    def _taken_off(self, rows: pa.Table, name: str, least: int) -> pa.Table:
        # The last amount is for the rows at place -1, which lose nothing.
        amounts = np.append(self.cells[name].to_numpy(), 0)[cell_positions(rows, self.cells)]
        lowered = pc.max_element_wise(pc.subtract(rows[name], amounts), least, skip_nulls=False)
        return with_column(rows, name, lowered)


def contribution(snapshot: Snapshot, removal: Removal) -> Contribution:
    """Count the removal's documents as the snapshot did."""
    parts = Parts(snapshot)
    labels = dict(enumerate(snapshot.manifest.periods)) | LEFT_OUT
    counted = Contribution()
    blocks = []
    documents_before = 0
    for part in parts_of(snapshot):
        if part.name not in removal.rows:
            continue
        documents = parts.documents.read_file(part.name)
        gone = removal.mask(part.name, len(documents))
        periods = periods_of(snapshot, documents)
        counted.documents.update(labels[period] for period in periods[gone].tolist())
        _count_kept_documents(snapshot, documents.filter(gone & (periods != FILTERED_OUT)), counted)
        owner = document_rows(documents)
        sentences = parts.sentences.read_file(part.name).append_column("period", [periods[owner]])
        sentences = sentences.append_column("owner", [documents_before + np.cumsum(gone)[owner]])
        blocks.append(sentences.filter(gone[owner] & (periods[owner] >= 0)))
        documents_before += int(gone.sum())
    if any(map(len, blocks)):
        _count_words(snapshot, removal, pa.concat_tables(blocks), counted)
    return counted


def _lowered(counts: dict[str, int], amounts: Counter[str]) -> dict[str, int]:
    return {name: max(count - amounts[name], 0) for name, count in counts.items()}


def _count_kept_documents(snapshot: Snapshot, documents: pa.Table, counted: Contribution) -> None:
    years = (documents[name].to_pylist() for name in ("first_year", "last_year"))
    counted.years.update(zip(*years, strict=True))
    units = metadata.unit_keys(documents, snapshot.manifest.settings.unit)
    counted.in_shared_units += int((units != documents["document"].to_numpy()).sum())


def _count_words(snapshot: Snapshot, removal: Removal, sentences: pa.Table, counted: Contribution) -> None:
    counts = ceases_to_count(snapshot, removal, sentences)
    labels = pa.array(list(snapshot.manifest.periods)).take(sentences["period"])
    lengths = pc.list_value_length(sentences["words"]).filter(counts).to_pylist()
    for label, length in zip(labels.filter(counts).to_pylist(), lengths, strict=True):
        counted.tokens[label] += length

    settings = snapshot.manifest.settings
    listed = None
    if settings.words:
        names = snapshot.table("frequencies").read(["word"])["word"].unique().to_pylist()
        if not names:
            return
        analysis = replace(_analysis(settings), former_rules=snapshot.manifest.has_former_words)
        listed = parse_listed_words(names, analysis)
    found = find_occurrences(sentences, listed)
    if not len(found.rows):
        return
    owners = sentences["owner"].to_numpy()
    occurrences = {
        "word": found.names.take(found.codes),
        "period": labels.take(found.rows),
        "counts": counts[found.rows],
        "capital": Surroundings(sentences, owners).capitals(found),
        "owner": owners[found.rows],
    }
    cells = (
        pa.table(occurrences).group_by(["word", "period"], use_threads=False).aggregate([*_COUNTS.values()])
    )
    columns = {name: cells["_".join(source)].cast(pa.int64()) for name, source in _COUNTS.items()}
    counted.cells = pa.table({"word": cells["word"], "period": cells["period"], **columns})


def _analysis(settings: Settings) -> Analysis:
    """Return how listed words were read. A takedown must work even if the table of spellings is gone."""
    try:
        return settings.analysis()
    except (UserError, OSError):
        return replace(settings, spellings=None).analysis()
