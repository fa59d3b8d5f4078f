"""The senses of any word of the archive: the store's, or else those of a sample that is encoded now."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from xllexeme.change.scores import WordChange
from xllexeme.change.senses.inducing import find_senses
from xllexeme.common.columns import positions_in
from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.queries.late_sample import draw_sample
from xllexeme.queries.shown_senses import ShownSenses, curate_found, shown_senses
from xllexeme.queries.stored_model import StoredModels
from xllexeme.scoring.senses.reading import WordSenses
from xllexeme.scoring.tag_filter import TagFilter
from xllexeme.scoring.words import Word
from xllexeme.store.codes import coded
from xllexeme.store.samples import scoring_model
from xllexeme.store.snapshots import Snapshot


class NoUsagesError(UserError):
    """The word is in the archive, and has no usage from which senses could be found."""


class Sample(NamedTuple):
    """A sample is the part of a word's usages that `usages` lists, which stand in these `rows` of all.

    `ids` has all the word's senses in order, and `numbers` the place among them of each usage of the sample.
    `drawn` counts by period the usages that have a sense, together with those that a run's --pos left out.
    """

    shown: ShownSenses
    rows: np.ndarray
    word: Word
    ids: np.ndarray
    numbers: np.ndarray
    drawn: dict[str, int]

    @classmethod
    def of(cls, snapshot: Snapshot, shown: ShownSenses) -> "Sample":
        """Take the sample out of all the usages that have a sense."""
        word = shown.word
        is_sampled = in_sample(snapshot, shown)
        if not is_sampled.all():
            held = [word.held[period] for period in np.unique(word.change.periods[is_sampled])]
            word = Word(word.word, held, word.change.only(is_sampled), word.usages.filter(is_sampled))
        ids, numbers = np.unique(shown.senses, return_inverse=True)
        return cls(
            shown, np.flatnonzero(is_sampled), word, ids, numbers[is_sampled], _drawn(snapshot, shown.word)
        )


def _drawn(snapshot: Snapshot, word: Word) -> dict[str, int]:
    counts = word.change.counts.copy()
    if snapshot.manifest.settings.pos:
        # The usages that were left out show as gaps in the ranks.
        np.maximum.at(counts, word.change.periods, word.usages["rank"].to_numpy() + 1)
    return dict(zip(word.held, counts.tolist(), strict=True))


def senses_of(models: StoredModels, word: str) -> ShownSenses:
    """Return the senses of a word that is spelt as stored. It must occur in some period."""
    snapshot = models.snapshot
    snapshot.require("score")
    return stored_senses(models, word) or senses_in_sample(models, word, draw_sample(snapshot, word))


def stored_senses(models: StoredModels, word: str) -> ShownSenses | None:
    """Return a word's senses if the store has encoded its sample."""
    snapshot = models.snapshot
    return next(shown_senses(snapshot, [word], models), None) if "score" in snapshot.manifest.stages else None


def senses_in_sample(models: StoredModels, word: str, usages: pa.Table) -> ShownSenses:
    """Encode the sample of a word that the store has no senses of, and find them."""
    snapshot = models.snapshot
    if not len(usages):
        raise NoUsagesError(f"{word!r} has no usage within the periods: `usages --all` lists the others")
    if word not in models.last_sample:
        models.last_sample = {word: models.vectors(word, usages)}
        log.info("the store keeps no senses of %r, so their numbers may change as the archive grows", word)
    found = _as_word(models, word, usages, models.last_sample[word])
    senses = WordSenses(found, find_senses(found.change) + 1, np.ones(len(found.usages), bool))
    return curate_found(snapshot, senses, models)


def _as_word(models: StoredModels, word: str, usages: pa.Table, vectors: np.ndarray) -> Word:
    """Return the word as a run would read it, which under --pos is without some of its usages."""
    snapshot = models.snapshot
    if tag_filter := TagFilter.of(snapshot):
        model = scoring_model(models.snapshot, word)
        is_wanted = tag_filter.wanted_usages(usages, coded(vectors, model.bits), snapshot.vectors(model))
        if not is_wanted.any():
            raise NoUsagesError(
                f"no sampled usage of {word!r} has a part of speech that the store's --pos keeps"
            )
        usages = usages.filter(is_wanted)
        vectors = vectors[is_wanted]
    labels = list(snapshot.manifest.periods)
    held, periods = np.unique(positions_in(usages["period"], labels), return_inverse=True)
    change = WordChange(vectors, periods, usages["unit"].to_numpy())
    return Word(word, [labels[period] for period in held], change, usages)


def in_sample(snapshot: Snapshot, shown: ShownSenses) -> np.ndarray:
    """Mark the scored usages, or if the word is not scored the first --sample of each period."""
    if shown.is_scored.any():
        return shown.is_scored
    ranks = shown.word.usages["rank"].fill_null(0).to_numpy()
    return ranks < snapshot.manifest.settings.sample
