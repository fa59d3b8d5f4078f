"""A run's --pos on files that mark no parts of speech, whose usages are sorted out once they are encoded."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.change.thresholds import MIN_UNITS
from xllexeme.common.columns import run_starts, runs
from xllexeme.common.hashing import hash_text
from xllexeme.contexts.parts_of_speech import universal_tag
from xllexeme.encoder.tag_head import TagHead, lacks_head
from xllexeme.scoring.tagging import head_of, marks_of
from xllexeme.store.codes import decoded
from xllexeme.store.parts import Parts
from xllexeme.store.samples import in_portions
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.tables import Table
from xllexeme.store.vectors import bits_of, load_raw_vectors

# A sample that is too small to keep --min-count usages is still scored if it keeps this share.
_LEAST_SHARE = 0.25


class _Tagger(NamedTuple):
    model: str
    head: TagHead | None


class TagFilter(NamedTuple):
    """A filter holds the models' heads by their tables of vectors, so it can be sent to executors."""

    wanted: list[str]
    min_count: int
    sentences: Table
    taggers: dict[str, _Tagger]

    @classmethod
    def of(cls, snapshot: Snapshot) -> "TagFilter | None":
        """Return the filter of a snapshot, if it was made with --pos."""
        manifest = snapshot.manifest
        if not manifest.settings.pos:
            return None
        return cls(
            wanted=sorted(set(filter(None, map(universal_tag, manifest.settings.pos)))),
            min_count=manifest.settings.min_count,
            sentences=Parts(snapshot).sentences,
            taggers={model.table: _Tagger(model.name, head_of(model)) for model in manifest.models},
        )

    def wanted_usages(self, usages: pa.Table, raw_vectors: np.ndarray, table: Table) -> np.ndarray:
        """Mark the usages that have a wanted tag. One that its file marks was drawn only if it has."""
        tagger = self.taggers[table.name]
        if tagger.head is None:
            self.require_marks(usages, tagger.model)
            return np.ones(len(usages), bool)
        tags = [
            tagger.head.tags_of(decoded(raw_vectors[rows], bits_of(table))) for rows in runs(usages["word"])
        ]
        is_wanted = np.isin(np.concatenate(tags), self.wanted)
        if not is_wanted.all():
            is_wanted[~is_wanted] = self._is_marked(usages.filter(~is_wanted))
        return is_wanted

    def scored_usages(self, usages: pa.Table, raw_vectors: np.ndarray, table: Table) -> np.ndarray:
        """Mark the wanted usages of those words and periods that have enough of them left."""
        is_scored = self.wanted_usages(usages, raw_vectors, table)
        units = usages["unit"].to_numpy()
        starts = run_starts(usages["word"], usages["period"])
        for cell in map(slice, starts, np.append(starts[1:], len(usages))):
            kept_units = units[cell][is_scored[cell]]
            is_too_few = len(kept_units) < min(self.min_count, _LEAST_SHARE * len(units[cell]))
            # The samples table promises a test wherever it counts units enough.
            loses_test = len(set(kept_units.tolist())) < MIN_UNITS <= len(set(units[cell].tolist()))
            if is_too_few or loses_test:
                is_scored[cell] = False
        return is_scored

    def require_marks(self, usages: pa.Table, model: str) -> None:
        """Refuse the usages unless their files mark them all, since this model has no head."""
        if len(usages) and not self._is_marked(usages).all():
            raise lacks_head(model, "--pos cannot be applied to files that mark none")

    def _is_marked(self, usages: pa.Table) -> np.ndarray:
        # Under --pos, 0.2.0 and earlier kept only the documents that marked their tags.
        return np.asarray(pc.not_equal(marks_of(self.sentences, usages), "").fill_null(True))


def check_heads(snapshot: Snapshot, samples: pa.Table) -> None:
    """Refuse these samples before they are encoded, if --pos will need a head that a model lacks."""
    tag_filter = TagFilter.of(snapshot)
    if tag_filter is None:
        return
    headless = [tagger.model for tagger in tag_filter.taggers.values() if tagger.head is None]
    for portion in in_portions(samples) if headless else ():
        usages = snapshot.table("usages").lookup(portion["word"].unique().to_pylist(), ordered=False)
        tag_filter.require_marks(usages, headless[0])


def filter_digest(tag_filter: TagFilter | None) -> int:
    """Return a hash of all that decides which usages a filter keeps, or 0 if there is none."""
    if tag_filter is None:
        return 0
    heads = [tagger.head.digest() if tagger.head else 0 for tagger in tag_filter.taggers.values()]
    return hash_text(*tag_filter.wanted, tag_filter.min_count, *heads)


def scored_with_vectors(
    usages: pa.Table, table: Table, tag_filter: TagFilter | None
) -> tuple[pa.Table, np.ndarray]:
    """Return those of some samples' usages that are scored, and their raw vectors."""
    raw_vectors = load_raw_vectors(table, usages)
    if tag_filter is None:
        return usages, raw_vectors
    is_scored = tag_filter.scored_usages(usages, raw_vectors, table)
    return usages.filter(is_scored), raw_vectors[is_scored]
