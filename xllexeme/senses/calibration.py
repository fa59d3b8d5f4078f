"""The probability that a named sense is right, by logistic regressions that were fitted to SemCor."""

import math
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file

from xllexeme.senses.screening.contexts import Context

WEIGHTS = Path(__file__).with_name("calibration.safetensors")
_MOST_ODDS = 8.0
# Any word may have gained a sense since WordNet was made.
_MOST_PROBABLE = 0.99


class Evidence(NamedTuple):
    """What is known of one choice. Odds are logarithms, of the chosen sense against all the others.

    Each `basis` has weights of its own: there was no choice ("only"), the encoder chose with its "head" or
    "plain", the graph or the bags had a say ("words"), or the dictionary's "counts" chose alone.
    """

    basis: str
    has_pos: bool
    odds: float
    prior_odds: float
    fit: float
    senses: int
    frequency: float
    context: Context
    looks_like_name: bool
    lacks_capital: bool
    is_closed_class: bool
    is_phrase: bool

    @property
    def group(self) -> str:
        """The name of the weights that apply. A stated part of speech rules out most ways to be wrong."""
        return f"{self.basis}.{'stated' if self.has_pos else 'bare'}"

    def features(self) -> list[float]:
        """Return the terms of the regression, in the order of its weights."""
        context = self.context
        # The encoder's odds count for less where the context is short, strange, or a mere list of words.
        flaws = (
            1 / (1 + context.known),
            context.unknown / (1 + context.unknown + context.known),
            1 / (1 + context.function_words) ** 2,
        )
        support = (1.0, self.odds, self.prior_odds, self.fit)
        interactions = [flaw * term for flaw in flaws for term in support]
        return [
            *support,
            *interactions,
            math.log(self.senses),
            math.log1p(self.frequency),
            self.looks_like_name,
            self.lacks_capital,
            self.is_closed_class,
            self.is_phrase,
        ]


def odds_of(scores: np.ndarray, chosen: int) -> float:
    """Return the log odds of one of several scores, which are logarithms themselves."""
    if len(scores) < 2:
        return 0.0
    # How likely each is beside the chosen one, which itself comes to 1.
    ratios = np.exp(np.minimum(scores - scores[chosen], _MOST_ODDS))
    others = max(ratios.sum() - 1, 1e-9)
    return min(-math.log(others), _MOST_ODDS)


def log_odds(evidence: Evidence, is_english: bool = True) -> float:
    """Return the log odds that a choice is right. Other languages' wordnets have more gaps and errors."""
    weights = _weights()
    english = float(weights[evidence.group] @ evidence.features())
    if is_english:
        return english
    shift, slope = weights[f"{evidence.basis}.translated"].tolist()
    return shift + slope * english


def probability(evidence: Evidence, is_english: bool) -> float:
    """Return the probability that a choice is right, which stops short of certainty."""
    odds = log_odds(evidence, is_english)
    return min(1 / (1 + math.exp(-odds)), _MOST_PROBABLE)


@cache
def _weights() -> dict[str, np.ndarray]:
    return load_file(WEIGHTS)
