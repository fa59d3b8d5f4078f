"""A snapshot's words with the sense of each usage."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import is_among
from xllexeme.scoring.senses.core import with_chances
from xllexeme.scoring.senses.finding import Found, find, labels_in
from xllexeme.scoring.senses.sources import SenseWords
from xllexeme.scoring.words import Word
from xllexeme.store.extra_samples import has_senses, sense_samples
from xllexeme.store.samples import depth_lookup
from xllexeme.store.snapshots import Snapshot


class WordSenses(NamedTuple):
    """A word has here all its usages that have a sense. `is_scored` marks those of the scored sample."""

    word: Word
    senses: np.ndarray
    is_scored: np.ndarray


def word_senses(snapshot: Snapshot, words: Collection[str]) -> Iterator[WordSenses]:
    """Yield those of the words that have senses. If the snapshot stores none, they are found now."""
    samples = sense_samples(snapshot, words)
    scored_depths = depth_lookup(snapshot.table("samples").lookup(words))
    labels = labels_in(snapshot.table("senses").lookup(words)) if has_senses(snapshot) else {}
    unlabelled = samples.filter(~is_among(samples["word"], list(labels)))
    labels |= {found.word: found.labels for found in found_now(snapshot, unlabelled)}
    for word in SenseWords.of(snapshot).each(samples):
        is_scored = word.usages["rank"].to_numpy() < scored_depths(word.usages)
        yield WordSenses(word, labels[word.word].spread_over(word), is_scored)


def sensed_words(snapshot: Snapshot) -> pa.Array:
    """Return the words that have senses: the scored ones, and those that are frequent in one later period."""
    scored = snapshot.table("samples").read(["word"], ordered=False)
    extra = snapshot.table("extra_samples").read(["word", "depth", "encoded"], ordered=False)
    is_used = extra["encoded"].fill_null(False).to_numpy() & (extra["depth"].to_numpy() > 0)
    return pa.concat_tables([scored, extra.select(["word"]).filter(is_used)])["word"].unique()


def found_now(snapshot: Snapshot, samples: pa.Table) -> Iterator[Found]:
    """Find the senses of these samples' words as the next run would, and with the ids that it would give."""
    if len(samples):
        earlier = labels_in(snapshot.table("senses").lookup(samples["word"].unique().to_pylist()))
        yield from find(SenseWords.of(snapshot), with_chances(samples, snapshot.manifest), earlier)
