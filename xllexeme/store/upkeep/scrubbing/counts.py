"""What some documents add to a snapshot's counts, so that it can be taken off again."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import is_among, positions_in, with_column
from xllexeme.common.errors import UserError
from xllexeme.contexts import metadata
from xllexeme.contexts.analysis import Analysis
from xllexeme.contexts.occurrences import find_occurrences, parse_listed_words
from xllexeme.contexts.periods import OUTSIDE, SPANNING, parse_period, place
from xllexeme.settings import Settings
from xllexeme.store.manifest import Manifest
from xllexeme.store.parts import Parts, document_rows, is_present, parts_of
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.upkeep.removal import Removal
from xllexeme.store.upkeep.scrubbing.cells import cell_names

# Like OUTSIDE and SPANNING, it stands in place of a period's number.
_FILTERED_OUT = -3
_LEFT_OUT = {OUTSIDE: "outside_periods", SPANNING: "spanning_periods", _FILTERED_OUT: "filtered_out"}


@dataclass
class Contribution:
    """The documents, running words and usages that a removal takes from a snapshot."""

    # By period, or by why they are left out.
    documents: Counter[str] = field(default_factory=Counter)
    # By period.
    tokens: Counter[str] = field(default_factory=Counter)
    # By word and period.
    usages: Counter[tuple[str, str]] = field(default_factory=Counter)

    def take_off_totals(self, manifest: Manifest) -> None:
        """Lower a snapshot's counts of documents and of running words."""
        manifest.periods = _lowered(manifest.periods, self.documents)
        manifest.left_out = _lowered(manifest.left_out, self.documents)
        manifest.tokens = _lowered(manifest.tokens, self.tokens)

    def taken_off(self, rows: pa.Table, least: int = 0) -> pa.Table:
        """Return frequencies or samples with each `count` lowered to no less than `least`, and none of 0."""
        words = [word for word, _ in self.usages]
        periods = [period for _, period in self.usages]
        places = positions_in(cell_names(rows), cell_names(pa.table({"word": words, "period": periods})))
        # The last amount is for the rows at place -1, which lose nothing.
        amounts = np.array([*self.usages.values(), 0])
        counts = np.maximum(rows["count"].to_numpy() - amounts[places], least)
        return with_column(rows, "count", counts).filter(counts > 0)


def contribution(snapshot: Snapshot, removal: Removal) -> Contribution:
    """Count the removal's documents as the snapshot did, without the sentences that others repeat."""
    parts = Parts(snapshot)
    labels = dict(enumerate(snapshot.manifest.periods)) | _LEFT_OUT
    counted = Contribution()
    blocks = []
    for part in parts_of(snapshot):
        if part.name not in removal.rows:
            continue
        documents = parts.documents.read_file(part.name)
        gone = removal.mask(part.name, len(documents))
        periods = _periods(snapshot, documents)
        counted.documents.update(labels[period] for period in periods[gone].tolist())
        owner = document_rows(documents)
        sentences = parts.sentences.read_file(part.name).append_column("period", [periods[owner]])
        blocks.append(sentences.filter(gone[owner] & (periods[owner] >= 0)))
    if not any(map(len, blocks)):
        return counted

    sentences = _without_repeats(snapshot, removal, pa.concat_tables(blocks))
    if not len(sentences):
        return counted
    label_of_row = [labels[period] for period in sentences["period"].to_pylist()]
    lengths = pc.list_value_length(sentences["words"]).to_pylist()
    for label, length in zip(label_of_row, lengths, strict=True):
        counted.tokens[label] += length
    for word, row in _occurrences(snapshot, sentences):
        counted.usages[word, label_of_row[row]] += 1
    return counted


def _lowered(counts: dict[str, int], amounts: Counter[str]) -> dict[str, int]:
    return {name: max(count - amounts[name], 0) for name, count in counts.items()}


def _periods(snapshot: Snapshot, documents: pa.Table) -> np.ndarray:
    """Return the number of each document's period, or a negative one that says why it has none."""
    periods = [parse_period(label) for label in snapshot.manifest.periods]
    placed = place(documents["first_year"].to_numpy(), documents["last_year"].to_numpy(), periods)
    where = metadata.parse_where(snapshot.manifest.settings.where)
    return np.where(metadata.matches(documents, where), placed, _FILTERED_OUT)


def _without_repeats(snapshot: Snapshot, removal: Removal, sentences: pa.Table) -> pa.Table:
    """Return one sentence for each wording and period, unless a document that stays has it there too."""
    seen = _held_by_others(snapshot, removal, sentences["wording"].unique())
    is_first = []
    for key in zip(sentences["wording"].to_pylist(), sentences["period"].to_pylist(), strict=True):
        is_first.append(key not in seen)
        seen.add(key)
    return sentences.filter(is_first)


def _held_by_others(snapshot: Snapshot, removal: Removal, wordings: pa.Array) -> set[tuple[int, int]]:
    """Return the pairs of one of these wordings and a period in which a document that stays has it."""
    parts = Parts(snapshot)
    held: set[tuple[int, int]] = set()
    for part in parts_of(snapshot):
        stored = parts.sentences.read_file(part.name, ["wording"])["wording"]
        shared = is_among(stored, wordings)
        if not shared.any():
            continue
        documents = parts.documents.read_file(part.name)
        owner = document_rows(documents)
        stays = is_present(documents) & ~removal.mask(part.name, len(documents))
        shared &= stays[owner]
        periods = _periods(snapshot, documents)[owner]
        held.update(zip(stored.filter(shared).to_pylist(), periods[shared].tolist(), strict=True))
    return held


def _occurrences(snapshot: Snapshot, sentences: pa.Table) -> Iterator[tuple[str, int]]:
    """Yield each counted word with its sentence's row."""
    settings = snapshot.manifest.settings
    listed = None
    if settings.words:
        names = snapshot.table("frequencies").read(["word"])["word"].unique().to_pylist()
        if not names:
            return
        listed = parse_listed_words(names, _analysis(settings))
    found = find_occurrences(sentences, listed)
    yield from zip(found.names.take(found.codes).to_pylist(), found.rows.tolist(), strict=True)


def _analysis(settings: Settings) -> Analysis:
    """Return how listed words were read. A takedown must work even if the table of spellings is gone."""
    try:
        return settings.analysis()
    except (UserError, OSError):
        return replace(settings, spellings=None).analysis()
