"""Dating on held-out authors, beside TF-IDF ridge regression and the paper's method; then on other genres.

Further arguments are dated archives to try the State of the Union model on, such as inaugural addresses.
"""

import os
import sys
from itertools import product
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import Ridge

from benchmarks.common import SOTU, report, un_speeches
from xllexeme.dating.dater import estimates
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


def public(name):
    if not os.environ.get("XLLEXEME_DATA"):
        print(f"skipped: XLLEXEME_DATA must name a folder with archives/{name}")
        sys.exit()
    return Path(os.environ["XLLEXEME_DATA"], "archives", name)


def ridge_errors(texts, tests):
    """The mean errors of ridge as it comes, and of the setting that does best on these very tests."""
    counts = CountVectorizer(token_pattern=LETTERS).fit_transform([text.body for text in texts])
    years, errors = np.array([text.year for text in texts]), {setting: [] for setting in RIDGES}
    for test in tests:
        known = counts[:, counts[~test].getnnz(axis=0) > 1]
        for sublinear, alpha in RIDGES:
            table = TfidfTransformer(sublinear_tf=sublinear).fit(known[~test]).transform(known)
            found = Ridge(alpha).fit(table[~test], years[~test]).predict(table[test])
            errors[sublinear, alpha] += np.abs(found - years[test]).tolist()
    means = [np.mean(own) for own in errors.values()]
    return {"ridge": means[0], "best ridge": min(means)}


def excerpt(text, words):
    every = text.body.split()
    return text._replace(body=" ".join(every[max(len(every) - words, 0) // 2 :][:words]))


def shown(dated, study):
    found = scores(dated, study.periods)
    return {name: found[name] for name in SHOWN}


def by_author(name, archive, language, widths):
    study = Study(archive, Options(language=language))
    learner, rows, short = study.learner("default"), [], {words: [] for words in EXCERPT_WORDS}
    for seed in range(3):
        folds, dated = random_folds(study.units, FOLDS, seed), []
        for fold in range(FOLDS):
            model = learner.fit(np.flatnonzero(folds != fold), study.units)
            texts = [study.texts[row] for row in np.flatnonzero(folds == fold)]
            dated += estimates(model, texts, study.periods)
            for words, own in short.items():
                own += estimates(model, [excerpt(text, words) for text in texts], study.periods)
        peers = ridge_errors(study.texts, [folds == fold for fold in range(FOLDS)])
        rows.append({"seed": seed, **shown(dated, study), **peers})
    report(f"{name}, split by author", rows)
    report("Excerpts, all seeds", [{"words": words, **shown(own, study)} for words, own in short.items()])
    rows = []
    for width in widths:
        paper = Study(archive, Options(language=language, periods=(width,)))
        rows.append({"periods": width, **shown(held_out(paper, "paper", "author"), paper)})
    report("The paper's method, seed 0", rows)
    return study


def other_genres(study, archives):
    model, rows = study.train().model, []
    for name, texts in archives.items():
        test = np.arange(len(study.texts) + len(texts)) >= len(study.texts)
        found = shown(estimates(model, texts, study.periods), study)
        rows.append(
            {"archive": name, "texts": len(texts), **found, **ridge_errors(study.texts + texts, [test])}
        )
    report("The State of the Union model on other genres", rows)


def main():
    addresses = by_author("State of the Union", SOTU, "en", ("100y", "50y", "25y", "10y"))
    by_author("ELTeC English", public("eltec-eng"), "en", ("20y",))
    by_author("ELTeC Romanian", public("eltec-rom"), "ro", ("20y",))
    archives = {path: list(read_texts(path, Options())) for path in sys.argv[1:]}
    archives["UN"] = [text for file in un_speeches()[::20] for text in read_texts(file, Options())]
    other_genres(addresses, archives)


if __name__ == "__main__":
    main()
