"""The tagger that users call."""

from collections.abc import Iterable, Iterator
from typing import Any

from xllexeme.common.locations import Location
from xllexeme.senses.batches import in_batches
from xllexeme.senses.choices import tag_of
from xllexeme.senses.languages import open_language
from xllexeme.senses.methods import Method
from xllexeme.senses.scoring import Scoring
from xllexeme.senses.screening.screen import Screen
from xllexeme.senses.targets import Tag, Target, Usages, as_target
from xllexeme.senses.wordnet import WordNet

_TARGETS_AT_ONCE = 8192


class Tagger:
    """A tagger that gives the usages of one language their dictionary senses. Most callers want `load`."""

    def __init__(self, wordnet: WordNet, omw: Location | None, language: str, method: Method) -> None:
        self.wordnet = wordnet
        self.method = method
        self.language = open_language(wordnet, omw, language)
        self.screen = Screen(self.language)
        self.scoring = Scoring(self.language, omw, method)

    @classmethod
    def load(
        cls,
        language: str = "en",
        wordnet: Location | None = None,
        omw: Location | None = None,
        **options: Any,
    ) -> "Tagger":
        """Make a tagger with the command's `options`, spelt with underscores.

        The model is loaded when it is first needed.
        """
        method = Method(**options)
        return cls(WordNet(wordnet), omw, language, method)

    def tag(self, usages: Usages) -> list[Tag]:
        """Return a tag for each (text, start, end), which may go on with the lemma and the part of speech."""
        targets = [as_target(usage) for usage in usages]
        tags: list[Tag] = []
        for batch in in_batches("tagging", targets, _TARGETS_AT_ONCE):
            tags += self._tag(batch)
        return tags

    def name_clusters(self, words: Iterable[tuple[str, Iterable[Usages]]]) -> list[list[Tag]]:
        """Return for each (lemma, clusters) a tag for each cluster of usages, with no sense if none fits."""
        # Naming needs torch, which some methods of tagging do without.
        from xllexeme.senses.naming import ClusterNamer

        return ClusterNamer(self.screen, self.scoring).name(words)

    def _tag(self, targets: list[Target]) -> Iterator[Tag]:
        usages = [self.screen(target) for target in targets]
        for usage, scores in zip(usages, self.scoring.scores(usages), strict=True):
            if usage.reason:
                yield Tag(reason=usage.reason)
            else:
                yield tag_of(usage.target, self.scoring.choose(usage, scores), self.language)
