"""The choice of one sense, with the evidence from which its probability follows."""

from typing import NamedTuple

import numpy as np

from xllexeme.senses.calibration import Evidence, odds_of, probability
from xllexeme.senses.codes import describe
from xllexeme.senses.languages import Candidate, Language
from xllexeme.senses.lexicon.identifiers import synset_name
from xllexeme.senses.screening.neighbours import has_own_capital
from xllexeme.senses.screening.screen import Screened
from xllexeme.senses.targets import Tag, Target


class Scores(NamedTuple):
    """For each candidate, the sum of the method's scores, and the encoder's part of it."""

    total: np.ndarray
    fits: np.ndarray


class Choice(NamedTuple):
    """The winning candidate, and what speaks for it."""

    candidate: Candidate
    evidence: Evidence


def choose(
    usage: Screened, scores: Scores, basis: str, frequency_weight: float, language: Language
) -> Choice:
    """Choose the candidate with the highest total, or the first of several."""
    target = usage.target
    best = int(scores.total.argmax())
    candidate = usage.candidates[best]
    priors = np.log([other.frequency for other in usage.candidates])
    names = language.wordnet.synset(candidate.sense.synset).names
    is_proper = not any(name.islower() for name in names if name.lower() == candidate.sense.lemma)
    evidence = Evidence(
        basis=basis,
        has_pos=bool(target.pos),
        # These odds are the same whatever else the method adds, so one calibration serves every mixture.
        odds=odds_of(scores.fits + frequency_weight * priors, best),
        prior_odds=odds_of(priors, best),
        # Only the head's fits have a known scale.
        fit=float(scores.fits[best]) if basis == "head" else 0.0,
        senses=len(usage.candidates),
        frequency=candidate.frequency,
        context=usage.context,
        looks_like_name=language.code != "de" and not is_proper and has_own_capital(target),
        lacks_capital=language.code == "en" and is_proper and target.form.islower(),
        # The rules are surer of the nouns among function words than of particles and full verbs.
        is_closed_class=usage.is_closed_class and candidate.sense.pos != "n",
        is_phrase=" " in candidate.lemma,
    )
    return Choice(candidate, evidence)


def tag_of(target: Target, choice: Choice, language: Language) -> Tag:
    """Return the tag that names a chosen sense, with its probability and its code."""
    sense = choice.candidate.sense
    entry = language.wordnet.synset(sense.synset)
    return Tag(
        sense=sense.key,
        gloss=entry.gloss,
        score=probability(choice.evidence, language.code == "en"),
        code=describe(target, choice.candidate, language).pack(),
        synonyms=tuple(entry.names),
        synset=synset_name(sense.synset),
    )
