"""The public data of the sense benchmarks."""

import json
import os
import sys
import tarfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from safetensors.torch import save_file

from benchmarks.common import WORK
from xllexeme.archive.io.tables import read_table
from xllexeme.datasets.semcor import read_semcor
from xllexeme.senses import Tagger, Target, matching
from xllexeme.senses.evaluation import read_gold_set
from xllexeme.senses.wordnet import Sense, synset_name

if not os.environ.get("XLLEXEME_DATA"):
    print("skipped: XLLEXEME_DATA must name a folder with senses/")
    sys.exit()
DATA = Path(os.environ["XLLEXEME_DATA"])
WORDNET, OMW, SETS = (DATA / "senses" / name for name in ("wordnet-3.0", "omw", "raganato-wsd-eval"))
WORK.mkdir(parents=True, exist_ok=True)


class TaggedWord(NamedTuple):
    document: int
    target: Target
    sense: Sense

    @property
    def is_held_out(self):
        return is_held_out(self.document)


def is_held_out(document):
    return document % 12 == 5


def load(language="en", **options):
    return Tagger.load(language, WORDNET, OMW, **options)


def save_head(tagger, weights):
    halves = {name: tensor.half().contiguous() for name, tensor in weights.items()}
    save_file(halves, matching.HEAD, {"format": matching.FORMAT, "model": tagger.matcher.fingerprint})


def gold_set(name):
    return read_gold_set(str(SETS / name))


def semcor_files():
    """The documents of the two parts in which all content words are tagged."""
    if not (WORK / "semcor").exists():
        with tarfile.open(DATA / "word-in-context" / "semcor" / "semcor.tar.xz") as packed:
            packed.extractall(WORK, filter="data")
    return sorted((WORK / "semcor").glob("brown[12]/tagfiles/*.xml"))


def semcor(wordnet):
    return [
        TaggedWord(document, Target(*word.usage, sense.lemma, sense.pos), sense)
        for document, file in enumerate(semcor_files())
        for word in read_semcor(file)
        if (sense := wordnet.sense_of(f"{word.lemma}%{word.sense}"))
    ]


def coarse_senses(wordnet):
    """Each sense of CoarseWSD-20 as its word, its label, its synset or None, and its usages."""
    folder = DATA / "senses" / "coarsewsd-20"
    keys = {row["sense"]: row["sensekey"] for row in read_table(str(folder / "wn_mappings.tsv"))}
    for file in sorted(folder.glob("*/test.data.txt")):
        word, by_class = file.parent.name, defaultdict(list)
        classes = file.with_name("test.gold.txt").read_text().split()
        for line, number in zip(file.read_text("utf-8").rstrip("\n").split("\n"), classes, strict=True):
            position, text = line.split("\t")
            *before, form = text.split(" ")[: int(position) + 1]
            start = sum(len(token) + 1 for token in before)
            by_class[number].append((text, start, start + len(form), word, "n"))
        for number, label in json.loads(file.with_name("classes_map.txt").read_text()).items():
            # One of the table's offsets is not WordNet 3.0's, but all its keys are.
            synset = wordnet.find(keys[label])
            yield word, label, synset and synset_name(synset), by_class[number]
