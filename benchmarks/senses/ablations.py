"""The ablations of Patankar et al. (2022): python -m benchmarks.senses.ablations."""

import json

from benchmarks.common import WORK, addresses, fresh, report, write_rows
from benchmarks.senses.data import DATA, coarse_senses, gold_set, load, semcor
from xllexeme.common.hashing import hash_text
from xllexeme.senses import Target
from xllexeme.senses.evaluation import judge, measure
from xllexeme.senses.methods import FEATURES
from xllexeme.senses.reading import Input
from xllexeme.senses.word_vectors import train

TITLES = DATA / "senses" / "wordnet-wikipedia-mapping" / "fernandoMappings.txt.bz2"
VECTORS, WIKI = WORK / "senses-vectors.bin", WORK / "senses-wiki.jsonl"
MOST_TESTS_A_SENSE = 40


def train_vectors():
    """On the State of the Union addresses, and on the bare text of SemCor and of WordNet's glosses."""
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
    """Half of CoarseWSD-20's sentences stand in for articles. The test is drawn from the other half."""
    articles, test = [], Input([], "en", {})
    for _, label, synset, usages in coarse_senses(load(method="first").wordnet):
        if synset:
            articles += [{"synset": synset, "text": usage[0]} for usage in usages if hash_text(usage[0]) % 2]
            for usage in [usage for usage in usages if not hash_text(usage[0]) % 2][:MOST_TESTS_A_SENSE]:
                test.targets.append(Target(*usage, id=f"{label} {len(test.targets)}"))
                test.answers[test.targets[-1].id] = [synset]
    WIKI.write_text("".join(json.dumps(row) + "\n" for row in articles))
    return test


def systems():
    vectors, wiki = {"vectors": str(VECTORS)}, {"wiki": [TITLES, WIKI]}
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
    if not VECTORS.exists():
        train_vectors()
    sets = {name: gold_set(name) for name in ("senseval2", "senseval3")} | {"CoarseWSD-20": split_wikipedia()}
    withheld = {target.text for gold in sets.values() for target in gold.targets}
    rows = []
    for name, options in systems():
        tagger = load(withheld=withheld, **options)
        scores = {
            key: measure(judge(tagger, gold, tagger.tag(gold.targets)))["f1"] for key, gold in sets.items()
        }
        rows.append({"system": name} | scores)
    report(f"F1 on {', '.join(str(len(gold.targets)) for gold in sets.values())} words", rows)


if __name__ == "__main__":
    main()
