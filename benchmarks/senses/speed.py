"""The default tagger beside pywsd's adapted Lesk: python -m benchmarks.senses.speed [--cold].

Times are CPU seconds on one thread. XLLEXEME_PYWSD names the Python that has pywsd.
"""

import json
import os
import sys
from collections import defaultdict
from itertools import islice
from pathlib import Path
from xml.etree import ElementTree

import torch

from benchmarks.common import ROOT, WORK, fresh, real_usages, report, timed, xllexeme
from benchmarks.senses.data import SETS, WORDNET, gold_set, load
from xllexeme.senses import Tag
from xllexeme.senses.evaluation import judge, measure
from xllexeme.senses.paper.context_words import content_words

PEER = os.environ.get("XLLEXEME_PYWSD", str(ROOT / ".venv-pywsd" / "bin" / "python"))
NAMES = ("senseval2", "senseval3")


def lemmatized(name):
    """Return each target's sentence as the XML's lemmas, which spares pywsd its part-of-speech tagger."""
    sentences = ElementTree.parse(SETS / name / f"{name}.data.xml").iter("sentence")
    texts = []
    for sentence in sentences:
        text = " ".join(word.get("lemma") for word in sentence)
        texts += [text for _ in sentence.iter("instance")]
    return texts


def cpu_seconds(work, *arguments):
    """Call a function, and return the CPU seconds of this process and its children with its result."""
    began = sum(os.times()[:4])
    result = work(*arguments)
    return sum(os.times()[:4]) - began, result


def run_peer(jobs):
    """Run pywsd in its own environment, and return its synsets and seconds."""
    file = WORK / "senses-peer.json"
    file.write_text(json.dumps(jobs))
    return timed(PEER, Path(__file__).with_name("peer.py"), file).result


def command(file):
    """Return the CPU seconds of `senses tag` on a file."""
    seconds, _ = cpu_seconds(xllexeme, "senses", "tag", file, "--wordnet", WORDNET)
    return seconds


def name_clusters():
    """Time the naming of three clusters of five usages for the addresses' 200 commonest words."""
    tagger = load()
    by_word = defaultdict(list)
    for text, start, end in real_usages(60_000):
        word = text[start:end].lower()
        if content_words(word):
            by_word[word].append((text, start, end))
    common = sorted(by_word, key=lambda word: len(by_word[word]), reverse=True)[:200]
    words = [(word, [by_word[word][begin : begin + 5] for begin in (0, 5, 10)]) for word in common]
    seconds, names = cpu_seconds(tagger.name_clusters, words)
    unnamed = sum(tag.sense is None for tags in names for tag in tags)
    report("Naming 600 clusters", [{"CPU seconds": seconds, "not in the dictionary": unnamed}])


def peer_jobs(targets, apart):
    """Return pywsd's words for each case, and whether their context is lemmas already."""

    def job_word(target, text):
        return text, target.lemma.replace(" ", "_"), target.pos

    lemma_texts = [text for name in NAMES for text in lemmatized(name)]
    return {
        "all": ([job_word(target, target.text) for target in targets], False),
        "apart": ([job_word(target, target.text) for target in apart], False),
        "lemmas": ([job_word(target, text) for target, text in zip(targets, lemma_texts, strict=True)], True),
    }


def report_times(tagger, targets, apart, peer):
    """Report the tagger's CPU seconds beside pywsd's, in Python and as a whole process."""
    tagger.tag(targets)  # Encodes any gloss that is not on disk yet.
    table = WORK / "senses-all.jsonl"
    table.write_text("".join(json.dumps(target._asdict() | {"id": ""}) + "\n" for target in targets))
    one = WORK / "senses-one.txt"
    one.write_text("a <t>plane</t> landed")
    tagger.tag([("a plane landed", 2, 7)])
    all_seconds, _ = cpu_seconds(tagger.tag, targets)
    apart_seconds, _ = cpu_seconds(tagger.tag, apart)
    peer_process = peer["start"] + peer["all"]["seconds"]
    cases = [
        (f"{len(targets)} words, loaded", all_seconds, peer["all"]["seconds"]),
        ("the same, pywsd given the lemmas of the context", all_seconds, peer["lemmas"]["seconds"]),
        (f"{len(apart)} words, one a sentence, loaded", apart_seconds, peer["apart"]["seconds"]),
        (f"{len(targets)} words, whole process", command(table), peer_process),
        ("one word, whole process", command(one), peer["start"]),
    ]
    if "--cold" in sys.argv:
        os.environ["XLLEXEME_CACHE"] = str(fresh("senses-cache"))
        cases.append(("one word, first run ever", command(one), peer["start"]))
        cases.append((f"{len(targets)} words, no gloss encoded yet", command(table), peer_process))
        next(Path(os.environ["XLLEXEME_CACHE"]).glob("senses/vectors-*")).unlink()
        name_clusters()
    rows = [
        {"case": case, "xllexeme": ours, "pywsd": theirs, "times as fast": theirs / ours}
        for case, ours, theirs in cases
    ]
    report("CPU seconds", rows)


def peer_tags(tagger, targets, names):
    """Yield pywsd's answers as tags. It names a synset, so it is credited with the lemma's key there."""
    for target, name in zip(targets, names, strict=True):
        synset = name and tagger.wordnet.find(name)
        if not synset:
            yield Tag()
            continue
        senses = [candidate.sense for candidate in tagger.language.candidates(target)]
        in_synset = [sense for sense in senses if sense.synset == synset]
        sense = in_synset[0] if in_synset else tagger.wordnet.sense_in(synset)
        yield Tag(sense.key)


def joint_f1(tagger, sets, tags):
    """Return the F1 of the tags of all sets' targets in turn."""
    tags = iter(tags)
    verdicts = []
    for gold in sets:
        verdicts += judge(tagger, gold, list(islice(tags, len(gold.targets))))
    return measure(verdicts)["f1"]


def main():
    """Report both taggers' times and F1 on the two Sensevals."""
    os.environ["OMP_NUM_THREADS"] = "1"
    torch.set_num_threads(1)
    sets = [gold_set(name) for name in NAMES]
    targets = [target for gold in sets for target in gold.targets]
    apart = list({target.text: target for target in targets}.values())
    peer = run_peer(peer_jobs(targets, apart))
    tagger = load()
    report_times(tagger, targets, apart, peer)
    tags = {
        "xllexeme": tagger.tag(targets),
        "pywsd": peer_tags(tagger, targets, peer["all"]["synsets"]),
        "pywsd given lemmas": peer_tags(tagger, targets, peer["lemmas"]["synsets"]),
    }
    report("F1", [{system: joint_f1(tagger, sets, of_system) for system, of_system in tags.items()}])


if __name__ == "__main__":
    main()
