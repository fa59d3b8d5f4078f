"""How often a date is called reliable, and how often such a date misses, within a genre and across genres.

Speeches are halved by country and novels by author. The method was chosen on the development halves.
"""

from dataclasses import replace

import numpy as np

from benchmarks.common import SOTU, public_data, report, un_speeches
from benchmarks.dating.accuracy import excerpt
from xllexeme.common.hashing import hash_text
from xllexeme.dating.estimates import estimates
from xllexeme.dating.evaluation import scores
from xllexeme.dating.folds import FOLDS, groups_of, random_folds
from xllexeme.dating.options import Options
from xllexeme.dating.texts import read_texts
from xllexeme.dating.years.learning import YearLearner

LENGTHS = (None, 1000, 500, 300, 220, 100)
SHOWN = ("texts", "reliable", "reliable_misses", "coverage", "width")
PERIODS = [(0, 3000)]


def halves(texts):
    """Split into the development half and the held-out one."""
    return [[text for text in texts if hash_text(text.author) % 2 == half] for half in (0, 1)]


def dated(model, texts, words):
    """Date the texts, or so many words from the middle of each."""
    return list(estimates(model, [excerpt(text, words) for text in texts] if words else texts, PERIODS))


def figures(found):
    """Choose the scores to show."""
    every = scores(found, PERIODS)
    return {name: every[name] for name in SHOWN}


def as_of_old(model):
    """Leave out what a file of release 0.2.0 lacks."""
    return replace(model, likeness=None)


def own_genre(name, texts, splits, seeds):
    """Report on held-out texts of the archive itself."""
    learner = YearLearner(texts)
    authors = groups_of(texts, by_author=True)
    rows = []
    for split in splits:
        for seed in seeds:
            folds = random_folds(groups_of(texts, split == "author"), FOLDS, seed)
            found = {}
            for fold in range(FOLDS):
                model = learner.fit(np.flatnonzero(folds != fold), authors)
                held_out = [texts[row] for row in np.flatnonzero(folds == fold)]
                for words in LENGTHS if seed == 0 else [None]:
                    found.setdefault(("new", words), []).extend(dated(model, held_out, words))
                found.setdefault(("0.2.0", None), []).extend(dated(as_of_old(model), held_out, None))
            for (file, words), pairs in found.items():
                rows.append({"split": split, "seed": seed, "file": file, "words": words, **figures(pairs)})
    report(f"{name}, held out", rows)


def other_genres(name, texts, archives):
    """Report on a model of the texts, applied to other archives."""
    model = YearLearner(texts).fit(np.arange(len(texts)), groups_of(texts, by_author=True))
    trials = [*(("new", model, words) for words in LENGTHS), ("0.2.0", as_of_old(model), None)]
    rows = [
        {"archive": archive, "file": file, "words": words, **figures(dated(dating_model, others, words))}
        for archive, others in archives.items()
        for file, dating_model, words in trials
    ]
    report(f"A model of {name} on other texts", rows)


def small_archives(addresses, speeches):
    """Report on models of a few addresses, drawn five times, applied to speeches and to other addresses."""
    learner = YearLearner(addresses)
    authors = groups_of(addresses, by_author=True)
    rows = []
    for size in (5, 10, 20, 50, 100):
        found = {"UN, held out": [], "other addresses": []}
        for seed in range(5):
            drawn, others = np.split(np.random.default_rng(seed).permutation(len(addresses)), [size])
            model = learner.fit(drawn, authors)
            found["UN, held out"] += dated(model, speeches[seed::10], None)
            found["other addresses"] += dated(model, [addresses[row] for row in others[:30]], None)
        rows += [{"addresses": size, "archive": name, **figures(pairs)} for name, pairs in found.items()]
    report("Models of a few addresses", rows)


def main():
    """Print every table."""
    addresses = list(read_texts(SOTU, Options()))
    novels = list(read_texts(public_data("archives", "eltec-eng"), Options()))
    romanian = list(read_texts(public_data("archives", "eltec-rom"), Options()))
    speeches = [
        text._replace(author=text.id.partition("_")[0])
        for file in un_speeches()[::7]
        for text in read_texts(file, Options())
    ]
    development_speeches, held_out_speeches = halves(speeches)
    development_novels, held_out_novels = halves(novels)
    own_genre("The addresses", addresses, ("author", "document"), range(3))
    own_genre("UN speeches", held_out_speeches, ["author"], [0])
    own_genre("Romanian novels", romanian, ["author"], [0])
    others = {
        "UN, development": development_speeches,
        "UN, held out": held_out_speeches,
        "novels, development": development_novels,
        "novels, held out": held_out_novels,
        "Romanian novels": romanian,
    }
    other_genres("the addresses", addresses, others)
    other_genres("the held-out UN speeches", held_out_speeches, {"addresses": addresses})
    other_genres("the English novels", novels, {"addresses": addresses, "UN, held out": held_out_speeches})
    later = {
        "of 1950-1969": [text for text in addresses if 1950 <= text.year < 1970],
        "since 1970": [text for text in addresses if text.year >= 1970],
    }
    other_genres("the addresses before 1950", [text for text in addresses if text.year < 1950], later)
    earlier = {"of 1880-1899": [text for text in addresses if 1880 <= text.year < 1900]}
    other_genres("the addresses since 1900", [text for text in addresses if text.year >= 1900], earlier)
    small_archives(addresses, held_out_speeches)


if __name__ == "__main__":
    main()
