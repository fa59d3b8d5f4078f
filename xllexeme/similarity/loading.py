"""From a method's name and its options to a scorer."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from xllexeme.common.errors import UserError, did_you_mean
from xllexeme.similarity.options import DEFAULT_MIX, METHODS, ORDERS, TRAINED_METHODS, TRANSLATION_MODEL
from xllexeme.similarity.scorer import EncoderScorer, Scorer
from xllexeme.similarity.sentences import SentenceEncoder

if TYPE_CHECKING:
    from xllexeme.similarity.paper import Trained
    from xllexeme.similarity.spaces import Space
    from xllexeme.similarity.words import WordReader

Location = str | os.PathLike[str]


def load(method: str | None = None, **options: Any) -> Scorer:
    """The default scorer, or the named method's. The options are the fields of `Setup`."""
    return Setup(**options).scorers([method] if method else [])[0]


@dataclass(frozen=True)
class Setup:
    """The command line's options under the same names. Methods loaded together share their vectors."""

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
        """With no method named: the paper's if there is a trained folder, or else the encoders."""
        methods = methods or ["paper" if self.trained else "encoder"]
        self._check(methods)
        return [self._encoders() if method == "encoder" else self._by_words(method) for method in methods]

    @cached_property
    def reader(self) -> "WordReader":
        from xllexeme.similarity.words import WordReader

        learned, tagger = self._learned, None
        if learned and (
            self.senses > learned.senses or self.keep_function_words > learned.keep_function_words
        ):
            raise UserError(
                f"{self.trained} was trained without --senses or --keep-function-words: train again"
            )
        if (learned or self).senses:
            from xllexeme.senses import Tagger

            tagger = Tagger.load("en", self.wordnet, self.omw, device=self.device, precision=self.precision)
        space = self._space_of(learned) if learned else self._space()
        return WordReader(space, (learned or self).keep_function_words, tagger)

    @cached_property
    def _learned(self) -> "Trained | None":
        from xllexeme.similarity.paper import Trained

        return Trained.load(Path(self.trained)) if self.trained else None

    def _check(self, methods: Sequence[str]) -> None:
        """An option that would have no effect is a mistake, and the scores would not be the ones meant."""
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

    def _encoders(self) -> Scorer:
        mix = dict.fromkeys(_listed(self.model), 1.0) or DEFAULT_MIX
        encoders = [SentenceEncoder(name, self.device, self.precision) for name in mix]
        return EncoderScorer(encoders, [*mix.values()], () if self.model else set(mix) - {TRANSLATION_MODEL})

    def _by_words(self, method: str) -> Scorer:
        from xllexeme.similarity.paper import PaperScorer, WordScorer

        if method in TRAINED_METHODS and self._learned:
            return PaperScorer(
                self._learned, self.reader, (self.order or "dtw") if method == "paper" else None
            )
        return WordScorer(method, self.reader)

    def _space(self) -> "Space":
        from xllexeme.similarity.spaces import FileSpace, ModelSpace

        if self.vectors:
            return FileSpace(_listed(self.vectors))
        model, *others = _listed(self.model) or [TRANSLATION_MODEL]
        if others:
            raise UserError("word vectors come from one model: give --model once")
        return ModelSpace(SentenceEncoder(model, self.device, self.precision))

    def _space_of(self, learned: "Trained") -> "Space":
        """The network's weights mean nothing in another space, even one of the same width."""
        recorded = {name: learned.space.get(name, ()) for name in ("vectors", "model")}
        space = (self if self.vectors or self.model else replace(self, **recorded))._space()
        if space.record()["digest"] != learned.space.get("digest"):
            raise UserError(
                f"{self.trained} was trained on other word vectors, of width {learned.width}: "
                f"give the same as in {' '.join(_listed(recorded['vectors'] or recorded['model']))}"
            )
        return space


def _listed(locations: Location | Sequence[Location]) -> list[str]:
    return [
        os.fspath(own) for own in ([locations] if isinstance(locations, str | os.PathLike) else locations)
    ]
