"""Build a scorer from a method's name and its options."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from xllexeme.common.errors import UserError, did_you_mean
from xllexeme.common.locations import Location
from xllexeme.similarity.encoder_scorer import EncoderScorer
from xllexeme.similarity.options import DEFAULT_MIX, METHODS, ORDERS, TRAINED_METHODS, TRANSLATION_MODEL
from xllexeme.similarity.paper.spaces import FileSpace, ModelSpace, Space
from xllexeme.similarity.paper.trained import Trained
from xllexeme.similarity.paper.words import WordReader
from xllexeme.similarity.scorer import Scorer
from xllexeme.similarity.sentence_encoder import SentenceEncoder

# The paper's method and the tagger are imported where they are used, so the default does not wait for SciPy.
if TYPE_CHECKING:
    from xllexeme.senses.tagger import Tagger


def load(method: str | None = None, **options: Any) -> Scorer:
    """Return the default scorer, or the named method's. The options are the fields of `Setup`."""
    (scorer,) = Setup(**options).scorers([method] if method else [])
    return scorer


@dataclass(frozen=True)
class Setup:
    """A setup has the command line's options under the same names. Its scorers use the same word vectors."""

    model: Location | Sequence[Location] = ()
    vectors: Location | Sequence[Location] = ()
    trained: Location | None = None
    order: str | None = None
    keep_function_words: bool = False
    senses: bool = False
    wordnet: Location | None = None
    omw: Location | None = None
    device: str = "auto"
    precision: str = "auto"

    def scorers(self, methods: Sequence[str]) -> list[Scorer]:
        """Return a scorer for each method. With none named, a trained folder implies the paper's."""
        if not methods:
            methods = ["paper" if self.trained else "encoder"]
        self._check(methods)
        return [self._scorer(method) for method in methods]

    @cached_property
    def reader(self) -> "WordReader":
        """The reader of words follows the trained folder if there is one, and otherwise the options."""

        learned = self._learned
        if learned is None:
            tagger = self._tagger() if self.senses else None
            return WordReader(self._space(), self.keep_function_words, tagger)
        adds_senses = self.senses and not learned.senses
        adds_function_words = self.keep_function_words and not learned.keep_function_words
        if adds_senses or adds_function_words:
            raise UserError(
                f"{self.trained} was trained without --senses or --keep-function-words: train again"
            )
        tagger = self._tagger() if learned.senses else None
        return WordReader(self._space_of(learned), learned.keep_function_words, tagger)

    @cached_property
    def _learned(self) -> "Trained | None":

        return Trained.load(Path(self.trained)) if self.trained else None

    def _check(self, methods: Sequence[str]) -> None:
        """Refuse an option that would have no effect, since the scores would not be the ones meant."""
        for method in methods:
            if method not in METHODS:
                raise UserError(f"unknown method {method}{did_you_mean(method, METHODS)}")
            if method in TRAINED_METHODS and not self.trained:
                raise UserError(
                    f"--method {method} needs --trained DIR, which `similarity train` writes; "
                    "--method dtw compares word order without training"
                )
        by_words = self.vectors or self.trained or self.keep_function_words or self.senses
        if by_words and set(methods) == {"encoder"}:
            raise UserError(f"sentence encoders read no word vectors: give --method {', '.join(METHODS[1:])}")
        if self.order and (self.order not in ORDERS or "paper" not in methods):
            raise UserError(f"--order is {' or '.join(ORDERS)}, and goes with --method paper")
        if self.vectors and self.model and "encoder" not in methods:
            raise UserError("word vectors come from --vectors or from --model: give one of them")

    def _scorer(self, method: str) -> Scorer:
        if method == "encoder":
            return self._encoder_scorer()
        from xllexeme.similarity.paper.scorers import PaperScorer, WordScorer

        if method in TRAINED_METHODS and self._learned:
            order = (self.order or "dtw") if method == "paper" else None
            return PaperScorer(self._learned, self.reader, order)
        return WordScorer(method, self.reader)

    def _encoder_scorer(self) -> Scorer:
        mix = dict.fromkeys(_listed(self.model), 1.0) or DEFAULT_MIX
        narrow = set() if self.model else set(mix) - {TRANSLATION_MODEL}
        encoders = [SentenceEncoder(name, self.device, self.precision) for name in mix]
        return EncoderScorer(encoders, list(mix.values()), narrow)

    def _tagger(self) -> "Tagger":
        from xllexeme.senses.tagger import Tagger

        return Tagger.load("en", self.wordnet, self.omw, device=self.device, precision=self.precision)

    def _space(self) -> Space:
        if self.vectors:
            return FileSpace(_listed(self.vectors))
        models = _listed(self.model) or [TRANSLATION_MODEL]
        if len(models) > 1:
            raise UserError("word vectors come from one model: give --model once")
        return ModelSpace(SentenceEncoder(models[0], self.device, self.precision))

    def _space_of(self, learned: "Trained") -> Space:
        """Open the space of the training. The weights mean nothing in another, even of the same width."""
        vectors = learned.space.get("vectors", ())
        model = learned.space.get("model", ())
        has_moved = self.vectors or self.model
        setup = self if has_moved else replace(self, vectors=vectors, model=model)
        space = setup._space()
        if space.record()["digest"] != learned.space.get("digest"):
            raise UserError(
                f"{self.trained} was trained on other word vectors, of width {learned.width}: "
                f"give the same as in {' '.join(_listed(vectors or model))}"
            )
        return space


def _listed(locations: Location | Sequence[Location]) -> list[str]:
    if isinstance(locations, str | os.PathLike):
        return [os.fspath(locations)]
    return [os.fspath(location) for location in locations]
