"""Sets the head's thresholds of "not in the dictionary": python -m benchmarks.senses.thresholds.

They are set on DWUG's sense clusters, which are like an archive's: SemCor's fit far better than those, and
would give false alarms. DWUG EN stands for English, and DWUG DE for every other language.
"""

from collections import defaultdict

import numpy as np
import torch

from benchmarks.common import report
from benchmarks.senses.data import DATA, load, save_head, semcor
from xllexeme.archive.io.tables import WUG_SPAN, read_table
from xllexeme.senses import naming

SIZES = range(1, 6)
DRAWS = 3
# Some of these clusters really are in no dictionary, so fewer than this are false alarms.
FLAGGED = 0.05


def annotated_clusters(language):
    """The word and the usages of each cluster that people's judgments gave."""
    folder = DATA / "change" / f"dwug_{language}"
    for file in sorted((folder / "clusters" / "opt").glob("*.csv")):
        uses = {row["identifier"]: row for row in read_table(str(folder / "data" / file.stem / "uses.csv"))}
        by_cluster = defaultdict(list)
        for row in read_table(str(file)):
            use = uses[row["identifier"]]
            by_cluster[row["cluster"]].append((use["context"], *map(int, use[WUG_SPAN].split(":"))))
        by_cluster.pop("-1", None)
        yield from (
            (file.stem.partition("_")[0], own) for own in by_cluster.values() if len(own) >= SIZES[-1]
        )


def thresholds(language):
    tagger, chance = load(language), np.random.default_rng(0)
    draws = [
        (word, [usages[place] for place in chance.choice(len(usages), SIZES[-1], replace=False)])
        for word, usages in annotated_clusters(language)
        for _ in range(DRAWS)
    ]
    for size in SIZES:
        clusters = [naming.gather(tagger, word, usages[:size]) for word, usages in draws]
        fits = naming.compare(tagger, [cluster for cluster in clusters if cluster.candidates])
        yield float(np.quantile([own.max() for own in fits], FLAGGED))


def rates(tagger):
    """On SemCor's held-out documents, with the right sense present, hidden, or hidden with its field."""
    by_sense = defaultdict(list)
    for word in semcor(tagger.wordnet):
        if word.is_held_out:
            by_sense[word.sense].append(word.target[:3])
    senses = [sense for sense, usages in by_sense.items() if len(usages) >= SIZES[-1]]
    clusters = [naming.gather(tagger, sense.lemma, by_sense[sense][: SIZES[-1]]) for sense in senses]
    flags, entry = defaultdict(list), tagger.wordnet.synset
    for sense, cluster, fits in zip(senses, clusters, naming.compare(tagger, clusters), strict=True):
        synsets = [candidate.sense.synset for candidate in cluster.candidates]
        cases = {
            "nothing (false alarms)": fits,
            "the right sense (hits)": fits[[synset != sense.synset for synset in synsets]],
            "its whole field (hits)": fits[[entry(s).field != entry(sense.synset).field for s in synsets]],
        }
        for name, left in cases.items():
            if len(left):
                flags[name].append(left.max() < naming.threshold(tagger, SIZES[-1]))
    return [
        {"hidden": name, "clusters": len(own), "flagged": float(np.mean(own))} for name, own in flags.items()
    ]


if __name__ == "__main__":
    english = load()
    english.matcher.weights["thresholds"] = torch.tensor([list(thresholds(code)) for code in ("en", "de")])
    save_head(english, english.matcher.weights)
    print(english.matcher.weights["thresholds"])
    report("Not in the dictionary", rates(english))
