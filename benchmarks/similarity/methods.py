"""The paper's method, its parts and its baselines on NTREX's test documents, with stand-in word vectors."""

import numpy as np

from benchmarks.common import fresh, public_data, report
from benchmarks.similarity.vectors import DICTIONARY, NTREX, stand_ins
from xllexeme.similarity import align, load, train
from xllexeme.similarity.datasets import read_datasets
from xllexeme.similarity.evaluation import evaluate
from xllexeme.similarity.files import read_dictionary
from xllexeme.similarity.loading import Setup
from xllexeme.similarity.options import METHODS

CHASED = "your dog chased my cat"
CHASING = "my cat chased your dog"
KANNADA_CHASED = "ನಿಮ್ಮ ನಾಯಿ ನನ್ನ ಬೆಕ್ಕನ್ನು ಓಡಿಸಿತು"


def translations(split):
    """Return the Kannada-English pairs of one of NTREX's splits."""
    return [(pair.first, pair.second) for pair in read_datasets(str(NTREX), split)[0].pairs]


def trained(name, **options):
    """Train on NTREX's training documents, and return the folder."""
    folder = fresh(f"similarity/{name}")
    train(translations("train"), folder, **options)
    return folder


def row_for(scorer, name=None):
    """Measure retrieval, and how often a translation beats its own words in random order."""
    pairs = translations("test")
    chance = np.random.default_rng(0)
    shuffled = [(first, " ".join(chance.permutation(second.split()))) for first, second in pairs]
    lead = np.subtract(*np.split(scorer.score(pairs + shuffled), 2))
    (row,) = evaluate(read_datasets(str(NTREX), "test"), [scorer])
    figures = {figure: row[figure] for figure in ("map", "mrr", "p_at_1")}
    return {"method": name or scorer.name, **figures, "beats its shuffle": float((lead > 1e-6).mean())}


def main():
    """Print both tables."""
    vectors = fresh("similarity/aligned")
    align(*stand_ins(), vectors, dictionary=read_dictionary(str(DICTIONARY)))
    folder = trained("paper", vectors=vectors)
    rows = [row_for(scorer) for scorer in Setup(trained=folder).scorers(METHODS[1:])]
    rows.insert(1, row_for(load(trained=folder, order="position")))
    wordnet = public_data("senses", "wordnet-3.0")
    folder = trained("senses", vectors=vectors, senses=True, wordnet=wordnet)
    rows.insert(1, row_for(load(trained=folder, wordnet=wordnet), "paper (dtw) with senses"))
    report("Kannada-English retrieval on NTREX's test documents, with stand-in vectors from LaBSE", rows)

    # The stand-ins lack some of these words, and LaBSE's scorer vectors lack none.
    folder = trained("labse")
    pairs = {
        "itself": (CHASED, CHASED),
        "swapped": (CHASED, CHASING),
        "Kannada": (KANNADA_CHASED, CHASED),
        "Kannada, swapped": (KANNADA_CHASED, CHASING),
    }
    scorers = [*Setup(trained=folder).scorers(["paper", "greedy"]), load(trained=folder, order="position")]
    rows = [
        {"method": scorer.name} | dict(zip(pairs, scorer.score(pairs.values()), strict=True))
        for scorer in scorers
    ]
    report(f"{CHASED!r} against {CHASING!r}, with LaBSE's word vectors", rows)


if __name__ == "__main__":
    main()
