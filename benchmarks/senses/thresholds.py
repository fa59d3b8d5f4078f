"""Sets the head's thresholds of "not in the dictionary": python -m benchmarks.senses.thresholds.

They are set on DWUG's sense clusters, which are like an archive's: SemCor's fit far better than those, and
would give false alarms. DWUG EN stands for English, and DWUG DE for every other language.
"""

from collections import defaultdict

import numpy as np
import torch

from benchmarks.common import public_data, report
from benchmarks.senses.data import load, save_head, semcor, wug_target
from xllexeme.archive.io.tables import read_table
from xllexeme.senses.naming import ClusterNamer

SIZES = range(1, 6)
DRAWS = 3
# Some of these clusters really are in no dictionary, so fewer than this are false alarms.
FLAGGED = 0.05


def annotated_clusters(language):
    """Yield the word and the usages of each cluster that people's judgments gave."""
    folder = public_data("change", f"dwug_{language}")
    for file in sorted((folder / "clusters" / "opt").glob("*.csv")):
        uses = {row["identifier"]: row for row in read_table(str(folder / "data" / file.stem / "uses.csv"))}
        by_cluster = defaultdict(list)
        for row in read_table(str(file)):
            by_cluster[row["cluster"]].append(wug_target(uses[row["identifier"]]))
        by_cluster.pop("-1", None)
        word, _, _ = file.stem.partition("_")
        for usages in by_cluster.values():
            if len(usages) >= SIZES[-1]:
                yield word, usages


def thresholds(language):
    """Yield for each size of cluster the fit that a share FLAGGED of the annotated ones fall below."""
    tagger = load(language)
    namer = ClusterNamer(tagger.screen, tagger.scoring)
    chance = np.random.default_rng(0)
    draws = []
    for word, usages in annotated_clusters(language):
        for _ in range(DRAWS):
            places = chance.choice(len(usages), SIZES[-1], replace=False)
            draws.append((word, [usages[place] for place in places]))
    for size in SIZES:
        clusters = [namer.gather(word, usages[:size]) for word, usages in draws]
        fits = namer.fits([cluster for cluster in clusters if cluster.candidates])
        yield float(np.quantile([of_cluster.max() for of_cluster in fits], FLAGGED))


def rates(tagger):
    """Return how often held-out SemCor is flagged with the right sense there, hidden, or its field hidden."""
    namer = ClusterNamer(tagger.screen, tagger.scoring)
    by_sense = defaultdict(list)
    for word in semcor(tagger.wordnet):
        if word.is_held_out:
            by_sense[word.sense].append(word.target.usage)
    senses = [sense for sense, usages in by_sense.items() if len(usages) >= SIZES[-1]]
    clusters = [namer.gather(sense.lemma, by_sense[sense][: SIZES[-1]]) for sense in senses]
    flags = defaultdict(list)
    for sense, cluster, fits in zip(senses, clusters, namer.fits(clusters), strict=True):
        synsets = [candidate.sense.synset for candidate in cluster.candidates]
        fields = [tagger.wordnet.synset(synset).field for synset in synsets]
        right_field = tagger.wordnet.synset(sense.synset).field
        cases = {
            "nothing (false alarms)": fits,
            "the right sense (hits)": fits[[synset != sense.synset for synset in synsets]],
            "its whole field (hits)": fits[[field != right_field for field in fields]],
        }
        for name, left in cases.items():
            if len(left):
                flags[name].append(left.max() < namer.threshold(SIZES[-1]))
    return [
        {"hidden": name, "clusters": len(found), "flagged": float(np.mean(found))}
        for name, found in flags.items()
    ]


if __name__ == "__main__":
    english = load()
    weights = english.scoring.matcher.weights
    weights["thresholds"] = torch.tensor([list(thresholds(code)) for code in ("en", "de")])
    save_head(english, weights)
    print(weights["thresholds"])
    report("Not in the dictionary", rates(english))
