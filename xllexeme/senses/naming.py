"""A dictionary sense for a cluster of usages, or the finding that it has none."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import normalize

from xllexeme.common.errors import UserError
from xllexeme.senses.batches import in_batches
from xllexeme.senses.choices import Scores, tag_of
from xllexeme.senses.languages import Candidate
from xllexeme.senses.scoring import Scoring, split_scores
from xllexeme.senses.screening.screen import Screen, Screened
from xllexeme.senses.targets import Tag, Target, Usages, as_target

_CLUSTERS_AT_ONCE = 1024


class Cluster(NamedTuple):
    """Usages of one word. `typical` stands for them all, and has all their candidates."""

    targets: list[Target]
    typical: Screened

    @property
    def candidates(self) -> list[Candidate]:
        """The senses that the cluster can have."""
        return self.typical.candidates


class ClusterNamer:
    """A tagger of clusters, which compares the mean of their usages with each sense."""

    def __init__(self, screen: Screen, scoring: Scoring) -> None:
        self._screen = screen
        self._scoring = scoring

    def name(self, words: Iterable[tuple[str, Iterable[Usages]]]) -> list[list[Tag]]:
        """Return for each (lemma, clusters) a tag for each cluster."""
        by_word = []
        for lemma, groups in words:
            by_word.append([self.gather(lemma, usages) for usages in groups])
        fits = self.fits([cluster for cluster in chain.from_iterable(by_word) if cluster.candidates])

        def tag(cluster: Cluster) -> Tag:
            if not cluster.candidates:
                return Tag(reason=cluster.typical.reason)
            return self._tag(cluster, next(fits))

        return [list(map(tag, clusters)) for clusters in by_word]

    def gather(self, lemma: str, usages: Usages) -> Cluster:
        """Return the cluster with the lemma's senses and those of its forms here.

        "Left" may be more than a form of "leave". A cluster is refused if most of its usages are.
        """
        targets = [as_target(usage) for usage in usages]
        if not targets:
            raise UserError(f"a cluster of {lemma!r} has no usages")
        as_lemmas = [self._screen(target._replace(lemma=lemma)) for target in targets]
        as_forms = [self._screen(target) for target in targets]
        refused = []
        for as_lemma, as_form in zip(as_lemmas, as_forms, strict=True):
            if as_lemma.reason and as_form.reason:
                refused.append(as_lemma)
        if 2 * len(refused) > len(targets):
            return Cluster(targets, refused[0])
        accepted = [usage for usage in as_lemmas + as_forms if not usage.reason]
        by_synset: dict[int, Candidate] = {}
        for usage in accepted:
            for candidate in usage.candidates:
                by_synset.setdefault(candidate.sense.synset, candidate)
        return Cluster(targets, accepted[0]._replace(candidates=list(by_synset.values())))

    def fits(self, clusters: list[Cluster]) -> Iterator[np.ndarray]:
        """Yield for each cluster how well the mean of its usages fits each candidate."""
        for batch in in_batches("naming senses", clusters, _CLUSTERS_AT_ONCE):
            matcher = self._scoring.matcher
            vectors = matcher.usages([target for cluster in batch for target in cluster.targets])
            by_cluster = vectors.split([len(cluster.targets) for cluster in batch])
            means = normalize(torch.stack([rows.sum(0) for rows in by_cluster]))
            candidates = [cluster.candidates for cluster in batch]
            yield from split_scores(matcher.compare(means, candidates), candidates)

    def threshold(self, size: int) -> float:
        """Return the fit below which a cluster of `size` usages is in no dictionary. Only a head has one.

        Fewer usages fit less well, and so do other languages than English.
        """
        thresholds = self._scoring.matcher.weights.get("thresholds")
        if thresholds is None:
            return -np.inf
        english, translated = thresholds
        by_size = english if self._scoring.language.code == "en" else translated
        return by_size[min(size, len(by_size)) - 1].item()

    def _tag(self, cluster: Cluster, fits: np.ndarray) -> Tag:
        if fits.max() < self.threshold(len(cluster.targets)):
            return Tag(reason="no sense in the dictionary fits")
        total = fits
        if "frequency" in self._scoring.method.parts:
            total = fits + self._scoring.frequencies([cluster.typical.target], [cluster.candidates])
        choice = self._scoring.choose(cluster.typical, Scores(total, fits))
        return tag_of(cluster.typical.target, choice, self._scoring.language)
