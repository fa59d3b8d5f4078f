"""The tagger that users call."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from xllexeme.common.errors import UserError
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.senses.batches import in_batches
from xllexeme.senses.calibration import probability
from xllexeme.senses.choices import Choice, Scores, choose
from xllexeme.senses.codes import describe
from xllexeme.senses.languages import Candidate, open_language
from xllexeme.senses.methods import Method
from xllexeme.senses.screening import Screen, Screened
from xllexeme.senses.sources import Location
from xllexeme.senses.targets import Tag, Target, as_target
from xllexeme.senses.wordnet import WordNet, synset_name

if TYPE_CHECKING:
    from xllexeme.senses.matching import Matcher

# Gives a score to each candidate of each target in turn.
Scorer = Callable[[Sequence[Target], Sequence[list[Candidate]]], np.ndarray]
Usages = Iterable[Sequence[Any]]
_TARGETS_AT_ONCE = 8192


class Tagger:
    """Gives usages their senses. Most callers want `load`."""

    def __init__(self, wordnet: WordNet, omw: Location, language: str, method: Method) -> None:
        self.wordnet, self.method, self._omw = wordnet, method, omw
        self.language = open_language(wordnet, omw, language)
        self.screen = Screen(self.language)
        if "first" in method.parts and self.language.code != "en":
            raise UserError("only English senses are in order: use --method frequency")
        self._checkpoint = Checkpoint.find(method.model) if "encoder" in method.parts else None

    @classmethod
    def load(
        cls, language: str = "en", wordnet: Location = None, omw: Location = None, **options: Any
    ) -> "Tagger":
        """`options` are the command's, with underscores. The model is loaded when it is first needed."""
        method = Method(**options)
        return cls(WordNet(wordnet), omw, language, method)

    def tag(self, usages: Usages) -> list[Tag]:
        """A tag for each (text, start, end), which may go on with the lemma and the part of speech."""
        targets = list(map(as_target, usages))
        return [tag for some in in_batches("tagging", targets, _TARGETS_AT_ONCE) for tag in self._tag(some)]

    def name_clusters(self, words: Iterable[tuple[str, Iterable[Usages]]]) -> list[list[Tag]]:
        """For each (lemma, clusters), a tag for each cluster of usages: without a sense if none fits."""
        from xllexeme.senses.naming import name_clusters

        return name_clusters(self, words)

    def tag_of(self, target: Target, choice: Choice) -> Tag:
        """The tag that names a chosen sense."""
        candidate = choice.candidate
        sense = candidate.sense
        entry = self.wordnet.synset(sense.synset)
        score = probability(choice.evidence, self.language.code == "en")
        code = describe(target, candidate, self.language).pack()
        return Tag(sense.key, entry.gloss, score, code, None, tuple(entry.names), synset_name(sense.synset))

    @cached_property
    def matcher(self) -> "Matcher":
        from xllexeme.encoder.encoder import Encoder
        from xllexeme.senses.matching import Matcher

        if self._checkpoint is None:
            raise UserError("naming clusters needs the encoder in the method")
        encoder = Encoder.load(self.method.model, self.method.device, self.method.precision)
        return Matcher(self.wordnet, self._checkpoint, encoder, self.method.head)

    def totals(self, usages: Sequence[Screened]) -> list[Scores]:
        """The scores of each usage's candidates. A word's only sense needs no scorer, and so no model."""
        found = [Scores(np.zeros(1), np.zeros(1))] * len(usages)
        places = [place for place, usage in enumerate(usages) if len(usage.candidates) > 1]
        if not places:
            return found
        targets = [usages[place].target for place in places]
        candidates = [usages[place].candidates for place in places]
        parts = {part: scorer(targets, candidates) for part, scorer in self._scorers.items()}
        total = np.sum(list(parts.values()), 0)
        fits = parts.get("encoder", np.zeros_like(total))
        for place, *scores in zip(places, split(total, candidates), split(fits, candidates), strict=True):
            found[place] = Scores(*scores)
        return found

    def choose(self, usage: Screened, scores: Scores) -> Choice:
        """The candidate with the highest total, and what speaks for it."""
        basis = self._basis if len(usage.candidates) > 1 else "only"
        weight = self._frequency_weight if len(usage.candidates) > 1 else 1.0
        return choose(usage, scores, basis, weight, self.language)

    def _tag(self, targets: list[Target]) -> Iterator[Tag]:
        usages = list(map(self.screen, targets))
        for usage, scores in zip(usages, self.totals(usages), strict=True):
            yield (
                Tag(reason=usage.reason)
                if usage.reason
                else self.tag_of(usage.target, self.choose(usage, scores))
            )

    @cached_property
    def _basis(self) -> str:
        if "encoder" in self.method.parts:
            return "head" if self.matcher.has_head else "plain"
        return "words" if {"graph", "bags"}.intersection(self.method.parts) else "counts"

    @cached_property
    def _frequency_weight(self) -> float:
        return self.matcher.weights["frequency"].item() if "encoder" in self.method.parts else 1.0

    @cached_property
    def _scorers(self) -> dict[str, Scorer]:
        return {part: self._scorer(part) for part in self.method.parts}

    def _scorer(self, part: str) -> Scorer:
        if part == "encoder":
            return self.matcher
        if part == "frequency":
            return self.frequencies
        if part == "first":
            return lambda _, candidates: np.array([1 / c.sense.number for own in candidates for c in own])
        if part == "graph":
            from xllexeme.senses.graph import Graph

            others = [open_language(self.wordnet, self._omw, name) for name in self.method.graph_languages]
            return Graph(self.language, others)
        from xllexeme.senses.bags import Bags

        return Bags(self.language, self.method)

    def frequencies(self, _: Sequence[Target], candidates: Sequence[list[Candidate]]) -> np.ndarray:
        return self._frequency_weight * np.log(
            [candidate.frequency for own in candidates for candidate in own]
        )


def split(scores: np.ndarray, candidates: Sequence[list[Candidate]]) -> list[np.ndarray]:
    return np.split(scores, np.cumsum(list(map(len, candidates)))[:-1])
