"""The default tagger beside pywsd's adapted Lesk: python -m benchmarks.senses.speed [--cold].

Times are CPU seconds on one thread. XLLEXEME_PYWSD names the Python that has pywsd.
"""

import json
import os
import sys
from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree

import torch

from benchmarks.common import ROOT, WORK, fresh, real_usages, report, timed, xllexeme
from benchmarks.senses.data import SETS, WORDNET, gold_set, load
from xllexeme.senses import Tag
from xllexeme.senses.evaluation import judge, measure
from xllexeme.senses.targets import content_words

PEER = os.environ.get("XLLEXEME_PYWSD", str(ROOT / ".venv-pywsd" / "bin" / "python"))
NAMES = ("senseval2", "senseval3")


def lemmatized(name):
    """The sentences as the XML's own lemmas, which spares pywsd its part-of-speech tagger."""
    sentences = ElementTree.parse(SETS / name / f"{name}.data.xml").iter("sentence")
    return [" ".join(word.get("lemma") for word in own) for own in sentences for _ in own.iter("instance")]


def cpu_seconds(work, *arguments):
    began, result = sum(os.times()[:4]), work(*arguments)
    return sum(os.times()[:4]) - began, result


def run_peer(jobs):
    file = WORK / "senses-peer.json"
    file.write_text(json.dumps(jobs))
    return timed(PEER, Path(__file__).with_name("peer.py"), file).result


def command(file):
    return cpu_seconds(xllexeme, "senses", "tag", file, "--wordnet", WORDNET)[0]


def name_clusters():
    """Three clusters of five usages for each of the 200 commonest words of the addresses."""
    tagger, by_word = load(), defaultdict(list)
    for text, start, end in real_usages(60_000):
        if content_words(word := text[start:end].lower()):
            by_word[word].append((text, start, end))
    common = sorted(by_word.items(), key=lambda item: -len(item[1]))[:200]
    words = [(word, [own[:5], own[5:10], own[10:15]]) for word, own in common]
    seconds, names = cpu_seconds(tagger.name_clusters, words)
    unnamed = sum(tag.sense is None for own in names for tag in own)
    report("Naming 600 clusters", [{"CPU seconds": seconds, "not in the dictionary": unnamed}])


def main():
    os.environ["OMP_NUM_THREADS"] = "1"
    torch.set_num_threads(1)
    sets = [gold_set(name) for name in NAMES]
    targets = [target for gold in sets for target in gold.targets]
    apart = list({target.text: target for target in targets}.values())
    words = {
        name: [(t.text, t.lemma.replace(" ", "_"), t.pos) for t in own]
        for name, own in (("all", targets), ("apart", apart))
    }
    lemmas = [
        (text, *word[1:])
        for text, word in zip(lemmatized(NAMES[0]) + lemmatized(NAMES[1]), words["all"], strict=True)
    ]
    peer = run_peer(
        {"all": (words["all"], False), "apart": (words["apart"], False), "lemmas": (lemmas, True)}
    )

    tagger = load()
    tagger.tag(targets)  # Encodes any gloss that is not on disk yet.
    table, one = WORK / "senses-all.jsonl", WORK / "senses-one.txt"
    table.write_text("".join(json.dumps(t._asdict() | {"id": ""}) + "\n" for t in targets))
    one.write_text("a <t>plane</t> landed")
    tagger.tag([("a plane landed", 2, 7)])
    in_python = cpu_seconds(tagger.tag, targets)[0]
    cases = [
        (f"{len(targets)} words, loaded", in_python, peer["all"]["seconds"]),
        ("the same, pywsd given the lemmas of the context", in_python, peer["lemmas"]["seconds"]),
        (
            f"{len(apart)} words, one a sentence, loaded",
            cpu_seconds(tagger.tag, apart)[0],
            peer["apart"]["seconds"],
        ),
        (f"{len(targets)} words, whole process", command(table), peer["start"] + peer["all"]["seconds"]),
        ("one word, whole process", command(one), peer["start"]),
    ]
    if "--cold" in sys.argv:
        os.environ["XLLEXEME_CACHE"] = str(fresh("senses-cache"))
        cases.append(("one word, first run ever", command(one), peer["start"]))
        cases.append((f"{len(targets)} words, no gloss encoded yet", command(table), cases[3][2]))
        next(Path(os.environ["XLLEXEME_CACHE"]).glob("senses/vectors-*")).unlink()
        name_clusters()
    report(
        "CPU seconds", [{"case": c, "xllexeme": a, "pywsd": b, "times as fast": b / a} for c, a, b in cases]
    )

    def f1(tags):
        tags = iter(tags)
        return measure([v for gold in sets for v in judge(tagger, gold, [next(tags) for _ in gold.targets])])[
            "f1"
        ]

    def as_tags(synsets):
        """pywsd names a synset, so it is credited with the target lemma's key there."""
        for target, name in zip(targets, synsets, strict=True):
            synset = name and tagger.wordnet.find(name)
            own = [c.sense for c in tagger.language.candidates(target) if c.sense.synset == synset]
            yield Tag((own or [tagger.wordnet.sense_in(synset)])[0].key) if synset else Tag()

    row = {"xllexeme": f1(tagger.tag(targets)), "pywsd": f1(as_tags(peer["all"]["synsets"]))}
    report("F1", [row | {"pywsd given lemmas": f1(as_tags(peer["lemmas"]["synsets"]))}])


if __name__ == "__main__":
    main()
