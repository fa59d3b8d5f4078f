"""Finding some words' senses, as a run does for its changed words and a query where no run has."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from xllexeme.change.senses.assigning import assign
from xllexeme.change.senses.describing import describe
from xllexeme.change.senses.inducing import Claim, induce
from xllexeme.change.senses.naming import earlier_ids, lasting_ids
from xllexeme.change.traits import Traits
from xllexeme.common.columns import runs
from xllexeme.scoring.senses.core import core_samples
from xllexeme.scoring.senses.sources import SenseWords
from xllexeme.scoring.words import Word
from xllexeme.store.extra_samples import short_keys

Row = dict[str, Any]


class Labels(NamedTuple):
    """The labels are a word's row of the senses table: the keys of its core's usages, and their ids."""

    usages: np.ndarray
    senses: np.ndarray
    last_id: int

    def spread_over(self, word: Word) -> np.ndarray:
        """Return the id of each of the word's usages. One outside the core follows its nearest within."""
        ids = earlier_ids(short_keys(word.usages), self.usages, self.senses)
        is_known = ids > 0
        if not is_known.any():
            return np.ones_like(ids)
        if not is_known.all():
            directions = word.change.directions
            ids[~is_known] = assign(directions[is_known], ids[is_known], directions[~is_known]).senses
        return ids


_NO_LABELS = Labels(np.empty(0, np.int32), np.empty(0, np.int32), 0)


class Found(NamedTuple):
    """What is found of a word is its labels, and its rows of the novelties table."""

    word: str
    labels: Labels
    novelties: list[Row]


def labels_in(rows: pa.Table) -> dict[str, Labels]:
    """Return by word the labels in some rows of the senses table."""
    columns = (rows[name] for name in ("word", "usages", "senses", "last_id"))
    return {
        word.as_py(): Labels(usages.values.to_numpy(), senses.values.to_numpy(), last_id.as_py())
        for word, usages, senses, last_id in zip(*columns, strict=True)
    }


def find(source: SenseWords, samples: pa.Table, earlier: dict[str, Labels]) -> Iterator[Found]:
    """Find the senses of the words of these samples, which have a column `chance`."""
    cells = {samples["word"][run.start].as_py(): run for run in runs(samples["word"])}
    cores = core_samples(samples)
    for core in source.each(cores):
        its_samples = samples[cells[core.word]]
        chances = dict(zip(its_samples["period"].to_pylist(), its_samples["chance"].to_pylist(), strict=True))
        induced = induce(core.change, np.array([chances[period] for period in core.held]))
        before = earlier.get(core.word, _NO_LABELS)
        keys = short_keys(core.usages)
        ids = lasting_ids(induced.senses, earlier_ids(keys, before.usages, before.senses), before.last_id)
        labels = Labels(keys, ids, max(before.last_id, int(ids.max())))
        is_whole = its_samples["depth"].equals(cores["depth"][cells[core.word]])
        # A finding's counts are those that `usages --sense` shows, so they need all of the word.
        [word] = [core] if is_whole or not induced.claims else source.each(its_samples)
        yield Found(core.word, labels, _novelties(core, word, labels, induced.claims))


def novelty_row(word: Word, members: np.ndarray, period: str) -> Row | None:
    """Describe some usages as a sense that came or grew in a period, or return None if they did neither."""
    if period not in word.held:
        return None
    traits = Traits(*(word.usages[name].to_numpy() for name in Traits._fields))
    described = describe(word.change, traits, members, word.held.index(period))
    if described is None:
        return None
    typical = short_keys(word.usages)[described.typical].tolist()
    return described._asdict() | {"word": word.word, "period": period, "typical": typical}


def _novelties(core: Word, word: Word, labels: Labels, claims: list[Claim]) -> list[Row]:
    """Describe the claims that were made on a word's core."""
    rows = []
    ids = labels.spread_over(word) if claims else labels.senses
    for claim in claims:
        sense = int(np.bincount(labels.senses[claim.members]).argmax())
        period = core.held[claim.period]
        row = (
            novelty_row(core, claim.members, period)
            if claim.is_topic
            else novelty_row(word, ids == sense, period)
        )
        if row and claim.is_topic and row["flag"] is None:
            row |= {"flag": "topic", "reason": "it is a part of an older sense, and lies close to the rest"}
        if row:
            rows.append(row | {"sense": sense, "p": claim.p, "is_part": claim.is_topic})
    return rows or [{"word": word.word, "p": 1.0}]
