"""The ablations of Patankar et al. (2022): python -m benchmarks.senses.ablations."""

import json

from benchmarks.common import WORK, addresses, fresh, report, write_rows
from benchmarks.senses.data import SENSES, coarse_senses, f1, gold_set, load, semcor
from xllexeme.common.hashing import hash_text
from xllexeme.senses.methods import FEATURES
from xllexeme.senses.paper.word_vectors import train
from xllexeme.senses.targets import Input

TITLES = SENSES / "wordnet-wikipedia-mapping" / "fernandoMappings.txt.bz2"
VECTORS = WORK / "senses-vectors.bin"
WIKI = WORK / "senses-wiki.jsonl"
MOST_TESTS_A_SENSE = 40


def train_vectors():
    """Train word2vec on the State of the Union, and on the bare text of SemCor and of WordNet's glosses."""
    wordnet = load(method="first").wordnet
    glosses = (wordnet.synset(synset) for (synset,) in wordnet.database.execute("SELECT id FROM synsets"))
    texts = [
        *(row["text"] for row in addresses()),
        *dict.fromkeys(word.target.text for word in semcor(wordnet)),
        *(" ".join([*entry.names, entry.gloss]) for entry in glosses),
    ]
    texts.sort(key=hash_text)
    train(write_rows(fresh("senses-archive"), [{"text": text} for text in texts]), VECTORS)


def split_wikipedia():
    """Write half of CoarseWSD-20's sentences as articles, and return a test from the other half."""
    articles = []
    test = Input([], "en", {})
    for _, label, synset, usages in coarse_senses(load(method="first").wordnet):
        if not synset:
            continue
        articles += [{"synset": synset, "text": usage.text} for usage in usages if hash_text(usage.text) % 2]
        others = [usage for usage in usages if not hash_text(usage.text) % 2]
        for usage in others[:MOST_TESTS_A_SENSE]:
            target = usage._replace(id=f"{label} {len(test.targets)}")
            test.targets.append(target)
            test.answers[target.id] = [synset]
    WIKI.write_text("".join(json.dumps(row) + "\n" for row in articles))
    return test


def systems():
    """Yield the name and the options of each system."""
    vectors = {"vectors": str(VECTORS)}
    wiki = {"wiki": [TITLES, WIKI]}
    yield "first sense", {"method": "first"}
    yield "graph, English", {"method": "graph", "graph_languages": "en"}
    yield "graph, three languages", {"method": "graph"}
    for count, feature in enumerate(FEATURES, 1):
        yield f"bag + {feature}", {"method": "bags", "bag_features": FEATURES[:count], **vectors}
    yield "bag + wiki bag", {"method": "bags", **vectors, **wiki}
    yield "paper, English", {"method": "paper", "graph_languages": "en", **vectors}
    yield "paper, three languages", {"method": "paper", **vectors}
    yield "paper, three languages, wiki bag", {"method": "paper", **vectors, **wiki}
    yield "default", {}


def main():
    """Report each system's F1 on each set."""
    if not VECTORS.exists():
        train_vectors()
    sets = {name: gold_set(name) for name in ("senseval2", "senseval3")} | {"CoarseWSD-20": split_wikipedia()}
    withheld = {target.text for gold in sets.values() for target in gold.targets}
    rows = []
    for name, options in systems():
        tagger = load(withheld=withheld, **options)
        scores = {key: f1(tagger, gold) for key, gold in sets.items()}
        rows.append({"system": name} | scores)
    report(f"F1 on {', '.join(str(len(gold.targets)) for gold in sets.values())} words", rows)


if __name__ == "__main__":
    main()
