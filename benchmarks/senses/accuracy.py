"""The default tagger's accuracy: python -m benchmarks.senses.accuracy [english] [languages] [clusters]."""

import sys

import numpy as np

from benchmarks.common import WORK, report
from benchmarks.senses.data import WORD_IN_CONTEXT, coarse_senses, f1, gold_set, load
from benchmarks.senses.sentences import SENTENCES, write_table
from xllexeme.datasets.sources import read_sources
from xllexeme.senses.evaluation import judge, measure, read_gold_set

# The languages of each set's first and second usages, and its file.
PAIRS = {
    "MCL-WiC French": ("fr", "fr", "mcl_wic/test/multilingual/test.fr-fr.data"),
    "MCL-WiC English-French": ("en", "fr", "mcl_wic/test/crosslingual/test.en-fr.data"),
    "AM2iCo German-English": ("de", "en", "am2ico/data.tar.xz/data/de/test.tsv"),
}


def english():
    """Report F1 on the all-words sets, with each system's gain over the first sense."""
    systems = {
        "first sense": load(method="first"),
        "default": load(),
        "--no-head": load(head=False),
        "default,graph": load(method="default,graph", graph_languages="en"),
    }
    sets = {name: gold_set(name) for name in ("semeval2007", "senseval2", "senseval3")}
    rows = []
    right = {}
    for name, tagger in systems.items():
        verdicts = {key: judge(tagger, gold, tagger.tag(gold.targets)) for key, gold in sets.items()}
        verdicts["both"] = verdicts["senseval2"] + verdicts["senseval3"]
        figures = {key: measure(of_set)["f1"] for key, of_set in verdicts.items()}
        right[name] = np.array(verdicts["both"], bool).astype(float)
        gain = 100 * (right[name] - right["first sense"])
        margin = 1.96 * gain.std() / len(gain) ** 0.5
        rows.append({"system": name, **figures, "gain": gain.mean(), "95% ±": margin})
    report("F1", rows)


def languages():
    """Report accuracy outside English, on model-labelled sentences and on word-in-context pairs."""
    taggers = {}
    for method in ("frequency", "default"):
        taggers[method] = {code: load(code, method=method) for code in ("en", *SENTENCES)}
    rows = []
    for code in SENTENCES:
        gold = read_gold_set(str(write_table(code, WORK)))
        figures = {method: f1(by_code[code], gold) for method, by_code in taggers.items()}
        rows.append({"set": f"model-labelled {code}", "items": len(gold.targets), **figures})
    for name, (first_code, second_code, path) in PAIRS.items():
        pairs = read_sources([str(WORD_IN_CONTEXT / path)])[0].pairs
        row = {"set": f"{name}, {len(pairs)} pairs"}
        for method, by_code in taggers.items():
            verdicts = agreements(pairs, by_code[first_code], by_code[second_code])
            row |= {"items": len(verdicts), method: 100 * float(np.mean(verdicts))}
        rows.append(row)
    report(
        "Accuracy. A pair is right if it gets one synset just when people say that it has one meaning", rows
    )


def agreements(pairs, first_tagger, second_tagger):
    """Return for each pair whose usages both get a sense whether the tags agree with people."""
    first_tags = first_tagger.tag(pair.first for pair in pairs)
    second_tags = second_tagger.tag(pair.second for pair in pairs)
    return [
        (first.synset == second.synset) == bool(pair.sameness)
        for first, second, pair in zip(first_tags, second_tags, pairs, strict=True)
        if first.sense and second.sense
    ]


def clusters():
    """Report the names of up to four clusters of five usages from each sense of CoarseWSD-20."""
    tagger = load()
    named = {True: [], False: []}
    for word, _, synset, usages in coarse_senses(tagger.wordnet):
        groups = [usages[begin : begin + 5] for begin in range(0, min(len(usages) - 4, 20), 5)]
        (tags,) = tagger.name_clusters([(word, groups)])
        named[bool(synset)] += [(tag, synset) for tag in tags]
    rows = [
        {
            "in WordNet": is_known,
            "clusters": len(found),
            "not in the dictionary": sum(tag.sense is None for tag, _ in found),
            "the mapped synset": sum(is_known and tag.synset == synset for tag, synset in found),
        }
        for is_known, found in named.items()
    ]
    report("Naming clusters", rows)


if __name__ == "__main__":
    parts = {"english": english, "languages": languages, "clusters": clusters}
    for part in sys.argv[1:] or parts:
        parts[part]()
