"""The sum of a method's scores for each candidate sense."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from xllexeme.common.errors import UserError
from xllexeme.common.locations import Location
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.encoder.encoder import Encoder
from xllexeme.senses.choices import Choice, Scores, choose
from xllexeme.senses.languages import CandidateLists, Language, open_language
from xllexeme.senses.methods import Method
from xllexeme.senses.screening.screen import Screened
from xllexeme.senses.targets import Target

if TYPE_CHECKING:
    from xllexeme.senses.matching.matcher import Matcher

# Gives a score to each candidate of each target in turn, all in one array.
Scorer = Callable[[Sequence[Target], CandidateLists], np.ndarray]


class Scoring:
    """The scorers of a method in one language. Each is loaded when it is first needed."""

    def __init__(self, language: Language, omw: Location | None, method: Method) -> None:
        if "first" in method.parts and language.code != "en":
            raise UserError("only English senses are in order: use --method frequency")
        self.language = language
        self.method = method
        self._omw = omw
        self._checkpoint = Checkpoint.find(method.model) if "encoder" in method.parts else None

    @cached_property
    def matcher(self) -> "Matcher":
        """The encoder's scorer."""
        from xllexeme.senses.matching.matcher import Matcher

        if self._checkpoint is None:
            raise UserError("naming clusters needs the encoder in the method")
        encoder = Encoder.load(self.method.model, self.method.device, self.method.precision)
        return Matcher(self.language.wordnet, self._checkpoint, encoder, self.method.head)

    def scores(self, usages: Sequence[Screened]) -> list[Scores]:
        """Score each usage's candidates. A word's only sense needs no scorer, and so no model."""
        found = [Scores(np.zeros(1), np.zeros(1))] * len(usages)
        ambiguous = [place for place, usage in enumerate(usages) if len(usage.candidates) > 1]
        if not ambiguous:
            return found
        targets = [usages[place].target for place in ambiguous]
        candidates = [usages[place].candidates for place in ambiguous]
        by_part = {part: scorer(targets, candidates) for part, scorer in self._scorers.items()}
        all_totals = np.sum(list(by_part.values()), 0)
        all_fits = by_part.get("encoder", np.zeros_like(all_totals))
        totals = split_scores(all_totals, candidates)
        fits = split_scores(all_fits, candidates)
        for place, total, fit in zip(ambiguous, totals, fits, strict=True):
            found[place] = Scores(total, fit)
        return found

    def choose(self, usage: Screened, scores: Scores) -> Choice:
        """Return the candidate with the highest total, and what speaks for it."""
        if len(usage.candidates) > 1:
            return choose(usage, scores, self._basis, self._frequency_weight, self.language)
        return choose(usage, scores, "only", 1.0, self.language)

    def frequencies(self, targets: Sequence[Target], candidates: CandidateLists) -> np.ndarray:
        """Score each candidate by the weighted logarithm of its frequency, whatever the target."""
        frequencies = [candidate.frequency for candidate in chain.from_iterable(candidates)]
        return self._frequency_weight * np.log(frequencies)

    @cached_property
    def _basis(self) -> str:
        """The way in which senses are chosen, as the calibration names it."""
        if "encoder" in self.method.parts:
            return "head" if self.matcher.has_head else "plain"
        if "graph" in self.method.parts or "bags" in self.method.parts:
            return "words"
        return "counts"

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
            return _dictionary_order
        # The paper's scorers bring in scipy and lxml.
        if part == "graph":
            from xllexeme.senses.paper.graph import Graph

            wordnet = self.language.wordnet
            languages = [open_language(wordnet, self._omw, name) for name in self.method.graph_languages]
            return Graph(self.language, languages)
        from xllexeme.senses.paper.bags import Bags

        return Bags(self.language, self.method)


def split_scores(scores: np.ndarray, candidates: CandidateLists) -> list[np.ndarray]:
    """Cut a scorer's array into one for each target."""
    ends = np.cumsum([len(of_target) for of_target in candidates])
    return np.split(scores, ends[:-1])


def _dictionary_order(targets: Sequence[Target], candidates: CandidateLists) -> np.ndarray:
    return np.array([1 / candidate.sense.number for candidate in chain.from_iterable(candidates)])
