"""A word's senses as every query shows them: those of the snapshot, with what users have made of them.

`Curator` in `curate/curator.py` takes the users' steps.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from xllexeme.change.senses.assigning import Assigned, assign
from xllexeme.common.progress import log
from xllexeme.queries.replay.matching import CitedUsages
from xllexeme.queries.replay.placing import place
from xllexeme.queries.replay.points import Points
from xllexeme.queries.replay.replaying import Replayed, replay
from xllexeme.queries.stored_model import StoredModels
from xllexeme.scoring.senses.reading import WordSenses, word_senses
from xllexeme.scoring.words import Word
from xllexeme.store.curation.anchors import Anchor
from xllexeme.store.curation.history import History
from xllexeme.store.curation.log import CurationLog
from xllexeme.store.snapshots import Snapshot


class Curation(NamedTuple):
    """This is a word's history, where its anchors lie, and what its steps make of the `computed` senses."""

    history: History
    points: Points
    replayed: Replayed
    computed: np.ndarray


class Decision(NamedTuple):
    """A user has accepted or rejected this usage as the first attestation of a sense."""

    sense: int
    accepted: bool
    anchor: Anchor

    def rows_in(self, cited: pa.Table) -> list[int]:
        """Return where the usage is among rows that have a `document`, `text`, `start` and `end`."""
        return CitedUsages(cited).rows_of(self.anchor)


@dataclass(frozen=True)
class ShownSenses:
    """These are the fields of `WordSenses` with curation applied. Ids of senses that users made are large."""

    word: Word
    senses: np.ndarray
    is_scored: np.ndarray
    names: dict[int, str] = field(default_factory=dict)
    dismissed: set[int] = field(default_factory=set)
    curation: Curation | None = None

    @property
    def ids(self) -> list[int]:
        """The ids of all senses, also of a curated one that no sampled usage has."""
        ids = set(self.senses.tolist())
        if self.curation:
            replayed = self.curation.replayed
            ids |= replayed.curated.intersection(replayed.senses.tolist())
        return sorted(ids)

    @property
    def as_computed(self) -> WordSenses:
        """The senses without their curation."""
        return WordSenses(self.word, self.curation.computed if self.curation else self.senses, self.is_scored)

    def assign(self, usages: pa.Table, directions: np.ndarray) -> Assigned:
        """Give senses to further usages, which are cited. One that a user has placed stays there.

        It may so get a sense that no sampled usage has.
        """
        if not self.curation:
            return assign(self.word.change.directions, self.senses, directions)
        history, points, replayed, _ = self.curation
        is_curated = np.isin(replayed.senses, list(replayed.curated))
        examples = points.is_sampled | (is_curated & points.has_vector)
        senses, certainty = assign(points.directions[examples], replayed.senses[examples], directions)
        cited = CitedUsages(usages)
        moved = {key for step in history.standing if step.kind != "reject" for key in step.usages}
        for key, (point, *_) in points.places.items():
            if is_curated[point]:
                rows = cited.repeats_of(history.anchors[key])
                if not rows and key in moved and point >= points.sampled:
                    rows = cited.edits_of(history.anchors[key])
                senses[rows] = replayed.senses[point]
                if key in moved:
                    certainty[rows] = 1
        return Assigned(senses, certainty)

    def decisions(self) -> list[Decision]:
        """Return the latest decision on each usage for each sense. A sense has at most one accepted."""
        if not self.curation:
            return []
        history, points, replayed, _ = self.curation
        latest: dict[tuple[int, str], bool] = {}
        for step in history.standing:
            senses = replayed.outcomes[step.id].senses
            if step.kind not in ("accept", "reject") or not (senses and step.usages):
                continue
            sense, key = senses[0], step.usages[0]
            if step.kind == "accept":
                latest = {
                    about: accepted for about, accepted in latest.items() if about[0] != sense or not accepted
                }
            latest[sense, key] = step.kind == "accept"
        return [
            Decision(sense, accepted, history.anchors[key])
            for (sense, key), accepted in latest.items()
            # An accepted usage may have been moved to another sense since.
            if not accepted or replayed.senses[points.places[key][0]] == sense
        ]


def shown_senses(
    snapshot: Snapshot, words: Collection[str], models: StoredModels | None = None
) -> Iterator[ShownSenses]:
    """Yield those of the words that have senses.

    `models` encode curated usages that have left the sample, if the store has too few of their vectors.
    """
    histories = CurationLog(snapshot.folder).histories(words)
    models = models or StoredModels(snapshot)
    for found in word_senses(snapshot, words):
        shown = with_history(models, found, histories.get(found.word.word))
        _warn_of_problems(shown)
        yield shown


def curate_found(snapshot: Snapshot, found: WordSenses, models: StoredModels | None = None) -> ShownSenses:
    """Apply a word's curation to senses that were found on the spot."""
    history = CurationLog(snapshot.folder).history(found.word.word)
    shown = with_history(models or StoredModels(snapshot), found, history)
    _warn_of_problems(shown)
    return shown


def with_history(models: StoredModels, found: WordSenses, history: History | None) -> ShownSenses:
    """Apply this history to a word's senses."""
    if not (history and history.standing):
        return ShownSenses(found.word, found.senses, found.is_scored)
    points = place(models, found.word, history)
    replayed = replay(history, points, found.senses)
    senses = replayed.senses[: points.sampled]
    curation = Curation(history, points, replayed, found.senses)
    return ShownSenses(found.word, senses, found.is_scored, replayed.names, replayed.dismissed, curation)


def _warn_of_problems(shown: ShownSenses) -> None:
    outcomes = shown.curation.replayed.outcomes.values() if shown.curation else ()
    if problems := sum(outcome.problem is not None for outcome in outcomes):
        log.warning(
            "steps of the curation of %r that are kept and cannot be placed: %d (see `xllexeme curate list`)",
            shown.word.word,
            problems,
        )
