"""Whether curation holds on the State of the Union addresses: through nights, a new sample and a new model.

For each word the smallest sense is named and dismissed, the largest is split, and one usage is moved.
"""

import argparse
import random
import time
from collections import Counter

import numpy as np

import xllexeme
from benchmarks.common import SOTU_PERIODS, addresses, fresh, report, write_rows
from xllexeme import Store
from xllexeme.contexts.reading import read_usage
from xllexeme.pipeline.spark.session import spark_context
from xllexeme.queries.shown_senses import shown_senses
from xllexeme.queries.similar import lexicon_of
from xllexeme.queries.stored_model import as_directions
from xllexeme.store.citations import cite
from xllexeme.store.parts import Parts
from xllexeme.store.upkeep.vacuum import vacuum

NIGHTS = 10
WORDS = "address bank bond care check energy field interest issue labor market plant press security union"


def curate(store, word):
    """Take the steps on a word, and return the ids of the senses that they concern."""
    rows = store.usages(word).to_pylist()
    ids = [sense for sense, _ in Counter(row["sense"] for row in rows).most_common()]
    parts = store.curate.split(word, ids[0])["senses"]
    named = ids[-1] if len(ids) > 1 else parts[1]
    store.curate.name(word, named, "named")
    store.curate.dismiss(word, named)
    store.curate.move(
        word, next(row for row in store.usages(word).to_pylist() if row["sense"] == ids[0]), named
    )
    return {*parts, named}


def sampled(store, words):
    """Return each word's shown senses, and the CPU seconds that finding them took."""
    began = time.process_time()
    found = {shown.word.word: shown for shown in shown_senses(store.snapshot, words)}
    return found, time.process_time() - began


def places(cited):
    """Return the sentence and span of each usage."""
    return list(zip(*(cited[name].to_pylist() for name in ("text", "start", "end")), strict=True))


class Curated:
    """This curates a store, and later compares it with what was shown then."""

    def __init__(self, location, words):
        store = Store.open(location)
        self.location = location
        self.ids = {word: curate(store, word) for word in words}
        self.shown, _ = sampled(store, words)
        self.senses_then = {}
        for word, shown in self.shown.items():
            cited = cite(Parts(store.snapshot), shown.word.usages)
            self.senses_then[word] = dict(zip(places(cited), shown.senses, strict=True))
        self.seen = {word: set(senses) for word, senses in self.senses_then.items()}
        self.encoder = store.models.encoder(store.snapshot.manifest.models[0])
        self.lexicon = lexicon_of(store.snapshot)

    def as_then(self, word, cited):
        """Return the senses that the first model gives these usages, as `usages --all --sense` did then."""
        known = self.senses_then[word]
        new = cited.filter([place not in known for place in places(cited)])
        if len(new):
            vectors = self.encoder.encode([read_usage(*place, self.lexicon) for place in places(new)])
            senses = self.shown[word].assign(new, as_directions(vectors)).senses
            known.update(zip(places(new), senses, strict=True))
        return np.array([known[place] for place in places(cited)])

    def row(self, after):
        """Count the steps in force, and the usages of curated senses that have the sense which they had."""
        store = Store.open(self.location)
        found, seconds = sampled(store, list(self.ids))
        counts = Counter()
        for word, shown in found.items():
            cited = cite(Parts(store.snapshot), shown.word.usages)
            for place, then, now in zip(places(cited), self.as_then(word, cited), shown.senses, strict=True):
                if self.ids[word] & {then, now}:
                    kind = "seen" if place in self.seen[word] else "unseen"
                    counts.update([kind, f"same {kind}"] if then == now else [kind])
        statuses = store.curate.list()["status"].to_pylist()
        return {
            "after": after,
            "steps in force": f"{statuses.count('in force')} of {len(statuses)}",
            "seen, same sense": f"{counts['same seen']:,} of {counts['seen']:,}",
            "unseen, as assigned then": f"{counts['same unseen']:,} of {counts['unseen']:,}",
            "dismissed in emerging": store.emerging(None)["name"].to_pylist().count("named"),
            "ms a word": round(1000 * seconds / len(self.ids)),
        }


def main():
    """Build, curate, and report after each kind of change."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="small")
    parser.add_argument("--new-model", default="fast")
    options = parser.parse_args()
    words = WORDS.split()
    texts = addresses()
    random.Random(0).shuffle(texts)
    nightly = round(len(texts) / 100)
    archive = write_rows(fresh("curation"), texts[NIGHTS * nightly :])
    store = fresh("curation-store")
    with spark_context("local[1]", {}, verbose=False):
        xllexeme.run(archive, store, periods=SOTU_PERIODS, words=words, model=options.model)
        curated = Curated(store, sorted(set(Store.open(store).top(None)["word"].to_pylist())))
        rows = [curated.row("curating")]
        for night in range(NIGHTS):
            write_rows(archive / ("night" + "s" * night), texts[night * nightly :][:nightly])
            xllexeme.run(archive, store)
        rows.append(curated.row(f"{NIGHTS} nights"))
        for after, settings in {
            "another --seed": {"seed": 1},
            "a new model": {"model": options.new_model},
        }.items():
            xllexeme.run(archive, store, **settings)
            vacuum(store, keep=1, drop_vectors=True)
            rows.append(curated.row(f"{after} and vacuum"))
    report(f"{len(curated.ids)} curated words", rows)


if __name__ == "__main__":
    main()
