"""The default tagger's accuracy: python -m benchmarks.senses.accuracy [english] [languages] [clusters]."""

import sys

import numpy as np

from benchmarks.common import WORK, report
from benchmarks.senses.data import DATA, coarse_senses, gold_set, load
from benchmarks.senses.sentences import SENTENCES, write_table
from xllexeme.datasets.sources import read_sources
from xllexeme.senses.evaluation import judge, measure, read_gold_set

CONTEXT = DATA / "word-in-context"
PAIRS = {
    "MCL-WiC French": ("fr", "fr", CONTEXT / "mcl_wic/test/multilingual/test.fr-fr.data"),
    "MCL-WiC English-French": ("en", "fr", CONTEXT / "mcl_wic/test/crosslingual/test.en-fr.data"),
    "AM2iCo German-English": ("de", "en", CONTEXT / "am2ico/data.tar.xz/data/de/test.tsv"),
}


def english():
    systems = {
        "first sense": load(method="first"),
        "default": load(),
        "--no-head": load(head=False),
        "default,graph": load(method="default,graph", graph_languages="en"),
    }
    sets = {name: gold_set(name) for name in ("semeval2007", "senseval2", "senseval3")}
    rows, right = [], {}
    for name, tagger in systems.items():
        verdicts = {key: judge(tagger, gold, tagger.tag(gold.targets)) for key, gold in sets.items()}
        verdicts["both"] = verdicts["senseval2"] + verdicts["senseval3"]
        right[name] = np.array(verdicts["both"], bool).astype(float)
        gain = 100 * (right[name] - right["first sense"])
        rows.append({"system": name} | {key: measure(own)["f1"] for key, own in verdicts.items()})
        rows[-1] |= {"gain": gain.mean(), "95% ±": 1.96 * gain.std() / len(gain) ** 0.5}
    report("F1", rows)


def languages():
    taggers = {
        method: {code: load(code, method=method) for code in ("en", *SENTENCES)}
        for method in ("frequency", "default")
    }
    rows = []
    for code in SENTENCES:
        gold = read_gold_set(str(write_table(code, WORK)))
        rows.append({"set": f"model-labelled {code}", "items": len(gold.targets)})
        for method, own in taggers.items():
            rows[-1][method] = measure(judge(own[code], gold, own[code].tag(gold.targets)))["f1"]
    for name, (*codes, path) in PAIRS.items():
        pairs = read_sources([str(path)])[0].pairs
        rows.append({"set": f"{name}, {len(pairs)} pairs"})
        for method, own in taggers.items():
            sides = [own[code].tag(pair[side] for pair in pairs) for side, code in enumerate(codes, 1)]
            known = [(a, b, pair) for a, b, pair in zip(*sides, pairs, strict=True) if a.sense and b.sense]
            agreements = [(a.synset == b.synset) == bool(pair.sameness) for a, b, pair in known]
            rows[-1] |= {"items": len(known), method: 100 * float(np.mean(agreements))}
    report(
        "Accuracy. A pair is right if it gets one synset just when people say that it has one meaning", rows
    )


def clusters():
    """Up to four clusters of five usages from each sense of CoarseWSD-20."""
    tagger, found = load(), {True: [], False: []}
    for word, _, synset, usages in coarse_senses(tagger.wordnet):
        groups = [usages[begin : begin + 5] for begin in range(0, min(len(usages) - 4, 20), 5)]
        found[bool(synset)] += [(tag, synset) for tag in tagger.name_clusters([(word, groups)])[0]]
    rows = [
        {
            "in WordNet": is_known,
            "clusters": len(own),
            "not in the dictionary": sum(tag.sense is None for tag, _ in own),
            "the mapped synset": sum(is_known and tag.synset == synset for tag, synset in own),
        }
        for is_known, own in found.items()
    ]
    report("Naming clusters", rows)


if __name__ == "__main__":
    for part in sys.argv[1:] or ("english", "languages", "clusters"):
        {"english": english, "languages": languages, "clusters": clusters}[part]()
