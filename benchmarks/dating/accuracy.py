"""Dating on held-out authors, beside TF-IDF ridge regression and the paper's method; then on other genres.

Further arguments are dated archives to try the State of the Union model on, such as inaugural addresses.
"""

import sys
from itertools import product

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import Ridge

from benchmarks.common import SOTU, public_data, report, un_speeches
from xllexeme.dating.estimates import estimates
from xllexeme.dating.evaluation import held_out, scores
from xllexeme.dating.folds import FOLDS, random_folds
from xllexeme.dating.options import Options
from xllexeme.dating.study import Study
from xllexeme.dating.texts import read_texts

LETTERS = r"\b[^\W\d_]{2,}\b"
# Sublinear counts or plain ones, and the penalty. The first is scikit-learn's default.
RIDGES = list(product((False, True), (1, 0.1, 0.01)))
EXCERPT_WORDS = (30, 300, 3000)
SHOWN = ("mean_error", "coverage", "width")


def ridge_errors(texts, tests):
    """Return the mean errors of ridge as it comes, and of the setting that does best on these very tests."""
    counts = CountVectorizer(token_pattern=LETTERS).fit_transform([text.body for text in texts])
    years = np.array([text.year for text in texts])
    errors = {setting: [] for setting in RIDGES}
    for test in tests:
        known = counts[:, counts[~test].getnnz(axis=0) > 1]
        for sublinear, alpha in RIDGES:
            table = TfidfTransformer(sublinear_tf=sublinear).fit(known[~test]).transform(known)
            found = Ridge(alpha).fit(table[~test], years[~test]).predict(table[test])
            errors[sublinear, alpha] += np.abs(found - years[test]).tolist()
    means = [np.mean(missed) for missed in errors.values()]
    return {"ridge": means[0], "best ridge": min(means)}


def excerpt(text, words):
    """Keep so many words from the middle of a text."""
    every = text.body.split()
    start = max(len(every) - words, 0) // 2
    return text._replace(body=" ".join(every[start : start + words]))


def shown(dated, study):
    """Choose the scores to show."""
    found = scores(dated, study.periods)
    return {name: found[name] for name in SHOWN}


def by_author(name, archive, language, widths):
    """Report on an archive split by author, and return its study."""
    study = Study(archive, Options(language=language))
    learner = study.learner("default")
    rows = []
    short = {words: [] for words in EXCERPT_WORDS}
    for seed in range(3):
        folds = random_folds(study.groups, FOLDS, seed)
        dated = []
        for fold in range(FOLDS):
            model = learner.fit(np.flatnonzero(folds != fold), study.groups)
            texts = [study.texts[row] for row in np.flatnonzero(folds == fold)]
            dated += estimates(model, texts, study.periods)
            for words, found in short.items():
                found += estimates(model, [excerpt(text, words) for text in texts], study.periods)
        peers = ridge_errors(study.texts, [folds == fold for fold in range(FOLDS)])
        rows.append({"seed": seed, **shown(dated, study), **peers})
    report(f"{name}, split by author", rows)
    report("Excerpts, all seeds", [{"words": words, **shown(found, study)} for words, found in short.items()])
    rows = []
    for width in widths:
        paper = Study(archive, Options(language=language, periods=(width,)))
        rows.append({"periods": width, **shown(held_out(paper, "paper", "author"), paper)})
    report("The paper's method, seed 0", rows)
    return study


def other_genres(study, archives):
    """Report on a model of the study's archive, applied to other archives."""
    model = study.train().model
    rows = []
    for name, texts in archives.items():
        test = np.arange(len(study.texts) + len(texts)) >= len(study.texts)
        found = shown(estimates(model, texts, study.periods), study)
        rows.append(
            {"archive": name, "texts": len(texts), **found, **ridge_errors(study.texts + texts, [test])}
        )
    report("The State of the Union model on other genres", rows)


def main():
    """Print every table."""
    addresses = by_author("State of the Union", SOTU, "en", ("100y", "50y", "25y", "10y"))
    by_author("ELTeC English", public_data("archives", "eltec-eng"), "en", ("20y",))
    by_author("ELTeC Romanian", public_data("archives", "eltec-rom"), "ro", ("20y",))
    archives = {path: list(read_texts(path, Options())) for path in sys.argv[1:]}
    archives["UN"] = [text for file in un_speeches()[::20] for text in read_texts(file, Options())]
    other_genres(addresses, archives)


if __name__ == "__main__":
    main()
