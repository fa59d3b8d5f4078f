"""The calibration of a tag's score: python -m benchmarks.senses.calibration [fit | MODEL].

`fit` makes xllexeme/senses/calibration.safetensors from development data alone. Without it, the scores
are measured on the test sets, with `small` or the model named.
"""

import sys
from collections import defaultdict

import numpy as np
from safetensors.numpy import save_file
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from benchmarks.common import SOTU, WORK, report
from benchmarks.senses.data import gold_set, load
from benchmarks.senses.judged import LABELS, judged_words
from benchmarks.senses.samples import (
    SPOILINGS,
    bare,
    development_words,
    hide_own_counts,
    spoiled,
    translated_words,
    with_synsets,
)
from benchmarks.senses.sentences import SENTENCES, write_table
from xllexeme.senses import calibration
from xllexeme.senses.evaluation import read_gold_set
from xllexeme.senses.paper.word_vectors import train

EDGES = np.linspace(0, 1, 11)[1:-1]


def systems(language="en", **options):
    """Return a tagger for each kind of method."""
    vectors = WORK / "addresses.bin"
    if not vectors.exists():
        train(SOTU / "speeches", vectors)
    found = {
        "default": load(language, **options),
        "--no-head": load(language, head=False, **options),
        "frequency": load(language, method="frequency"),
        "graph": load(language, method="graph", graph_languages="en"),
    }
    if language == "en":
        found["paper"] = load(method="paper", graph_languages="en", vectors=str(vectors))
    return found


def choices(tagger, words):
    """Yield the evidence for each sense that is named, and whether that sense is right."""
    screened = [(hide_own_counts(tagger.screen(word.target), word), word) for word in words]
    kept = [(usage, word) for usage, word in screened if usage.candidates]
    all_scores = tagger.scoring.scores([usage for usage, _ in kept])
    for (usage, word), scores in zip(kept, all_scores, strict=True):
        choice = tagger.scoring.choose(usage, scores)
        yield choice.evidence, choice.candidate.sense.synset in word.synsets


def regression(features, verdicts):
    """Return the weights of a logistic regression without an intercept."""
    fitted = LogisticRegression(fit_intercept=False, max_iter=1000).fit(features, verdicts)
    return np.ascontiguousarray(fitted.coef_[0])


def by_group(taggers, words, name_of):
    """Return all taggers' choices, grouped by the name that `name_of` gives their evidence."""
    groups = defaultdict(list)
    for name, tagger in taggers.items():
        for evidence, is_right in choices(tagger, words):
            # Every method names a word's only sense alike.
            if evidence.basis != "only" or name == "default":
                groups[name_of(evidence)].append((evidence, is_right))
    return groups.items()


def fit():
    """Fit the calibration to the development words, and save it in the package."""
    taggers = systems()
    words = development_words(taggers["default"].wordnet)
    weights = {}
    for group, found in by_group(taggers, words + spoiled(words), lambda evidence: evidence.group):
        features = [evidence.features() for evidence, _ in found]
        weights[group] = regression(features, [right for _, right in found])
        print(group, len(found), weights[group].round(2))
    save_file(weights, calibration.WEIGHTS)
    fit_translated(weights)
    save_file(weights, calibration.WEIGHTS)


def fit_translated(weights):
    """Add the other languages' weights. Their labels are few, so they only shift and scale the odds."""
    groups = defaultdict(list)
    for code in LABELS:
        taggers = systems(code)
        words = judged_words(code, taggers["default"].wordnet)
        for group, found in by_group(taggers, words, lambda evidence: f"{evidence.basis}.translated"):
            groups[group] += found
    for group, found in groups.items():
        odds = [(1, calibration.log_odds(evidence)) for evidence, _ in found]
        weights[group] = regression(odds, [right for _, right in found])
        print(group, len(found), weights[group].round(2))


def scored(tagger, words):
    """Return arrays of each tag's share among its word's senses, its score, and whether it is right."""
    is_english = tagger.language.code == "en"
    rows = []
    for evidence, is_right in choices(tagger, words):
        share = 1 if evidence.basis == "only" else expit(evidence.odds)
        rows.append((share, calibration.probability(evidence, is_english), is_right))
    return np.array(rows).T


def error(scores, verdicts):
    """Return the expected calibration error, over ten bins of equal width."""
    gap_by_bin = np.bincount(np.digitize(scores, EDGES), scores - verdicts)
    return float(np.abs(gap_by_bin).sum() / len(scores))


def summary(name, tagger, words):
    """Return a row of the accuracy and the calibration errors of one case."""
    shares, scores, verdicts = scored(tagger, words)
    return {
        "case": name,
        "words": len(words),
        "tagged": len(scores),
        "right": verdicts.mean(),
        "F1": 200 * verdicts.sum() / (len(words) + len(scores)),
        "mean share": shares.mean(),
        "mean score": scores.mean(),
        "error of share": error(shares, verdicts),
        "error of score": error(scores, verdicts),
    }


def reliability(tagger, words):
    """Return for each range of shares and of scores how often its tags are right."""
    shares, scores, verdicts = scored(tagger, words)
    rows = []
    for low, high in ((0, 0.3), (0.3, 0.5), (0.5, 0.7), (0.7, 0.8), (0.8, 0.9), (0.9, 1)):
        rows.append({"from": low, "to": high})
        for name, values in (("share", shares), ("score", scores)):
            inside = (values > low) & (values <= high)
            rows[-1] |= {f"{name}: tags": int(inside.sum()), f"mean {name}": values[inside].mean()}
            rows[-1][f"{name}: right"] = verdicts[inside].mean()
    return rows


def measure(model="small"):
    """Report the calibration on the test sets."""
    taggers = systems(model=model)
    default = taggers["default"]
    stated = [word for name in ("senseval2", "senseval3") for word in with_synsets(default, gold_set(name))]
    marked = list(map(bare, stated))
    if model != "small":
        report(model, [summary("stated", default, stated[::8]), summary("marked only", default, marked[::8])])
        return
    rows = []
    for name, tagger in taggers.items():
        rows += [summary(f"{name}, stated", tagger, stated), summary(f"{name}, marked only", tagger, marked)]
    rows += [summary(kind, default, spoiled(marked, [kind])) for kind in SPOILINGS]
    rows.append(summary("MCL-WiC French", load("fr"), translated_words(default)))
    for code in SENTENCES:
        gold = read_gold_set(str(write_table(code, WORK)))
        rows.append(summary(f"model-labelled {code}", load(code), with_synsets(default, gold)))
    report("Both Sensevals, with lemma and part of speech stated or not, and other languages", rows)
    report("Reliability, stated", reliability(default, stated))
    report("Reliability, marked only", reliability(default, marked))


if __name__ == "__main__":
    if sys.argv[1:] == ["fit"]:
        fit()
    else:
        measure(*sys.argv[1:])
