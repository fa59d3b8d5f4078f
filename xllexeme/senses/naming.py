"""A dictionary sense for a cluster of usages, or the finding that it has none."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import normalize

from xllexeme.common.errors import UserError
from xllexeme.senses.batches import in_batches
from xllexeme.senses.choices import Scores
from xllexeme.senses.languages import Candidate
from xllexeme.senses.screening import Screened
from xllexeme.senses.tagger import Tagger, Usages, split
from xllexeme.senses.targets import Tag, Target, as_target

_CLUSTERS_AT_ONCE = 1024


class Cluster(NamedTuple):
    """Usages of one word. `typical` stands for them all, and has all their candidates."""

    targets: list[Target]
    typical: Screened

    @property
    def candidates(self) -> list[Candidate]:
        """The senses that the cluster can have."""
        return self.typical.candidates


def name_clusters(tagger: Tagger, words: Iterable[tuple[str, Iterable[Usages]]]) -> list[list[Tag]]:
    by_word = [[gather(tagger, lemma, usages) for usages in clusters] for lemma, clusters in words]
    known = [cluster for cluster in chain.from_iterable(by_word) if cluster.candidates]
    compared = compare(tagger, known)
    return [
        [
            _name(tagger, cluster, next(compared))
            if cluster.candidates
            else Tag(reason=cluster.typical.reason)
            for cluster in clusters
        ]
        for clusters in by_word
    ]


def gather(tagger: Tagger, lemma: str, usages: Usages) -> Cluster:
    """The lemma's senses and those of its forms here: "left" may be more than a form of "leave"."""
    targets = list(map(as_target, usages))
    if not targets:
        raise UserError(f"a cluster of {lemma!r} has no usages")
    as_lemma = [tagger.screen(target._replace(lemma=lemma)) for target in targets]
    as_form = list(map(tagger.screen, targets))
    refused = [
        first for first, second in zip(as_lemma, as_form, strict=True) if first.reason and second.reason
    ]
    if 2 * len(refused) > len(targets):
        return Cluster(targets, refused[0])
    accepted = [usage for usage in as_lemma + as_form if not usage.reason]
    by_synset: dict[int, Candidate] = {}
    for candidate in chain.from_iterable(usage.candidates for usage in accepted):
        by_synset.setdefault(candidate.sense.synset, candidate)
    return Cluster(targets, accepted[0]._replace(candidates=list(by_synset.values())))


def compare(tagger: Tagger, clusters: list[Cluster]) -> Iterator[np.ndarray]:
    """For each cluster, how well the mean of its usages fits each candidate."""
    for some in in_batches("naming senses", clusters, _CLUSTERS_AT_ONCE):
        vectors = tagger.matcher.usages([target for cluster in some for target in cluster.targets])
        sums = torch.stack([own.sum(0) for own in vectors.split([len(cluster.targets) for cluster in some])])
        candidates = [cluster.candidates for cluster in some]
        yield from split(tagger.matcher.compare(normalize(sums), candidates), candidates)


def threshold(tagger: Tagger, size: int) -> float:
    """Fewer usages fit less well, and so do other languages than English. Only a head has thresholds."""
    thresholds = tagger.matcher.weights.get("thresholds")
    return -np.inf if thresholds is None else thresholds[int(tagger.language.code != "en"), :size][-1].item()


def _name(tagger: Tagger, cluster: Cluster, fits: np.ndarray) -> Tag:
    if fits.max() < threshold(tagger, len(cluster.targets)):
        return Tag(reason="no sense in the dictionary fits")
    total = fits
    if "frequency" in tagger.method.parts:
        total = fits + tagger.frequencies(cluster.targets[:1], [cluster.candidates])
    return tagger.tag_of(cluster.typical.target, tagger.choose(cluster.typical, Scores(total, fits)))
