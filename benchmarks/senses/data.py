"""The public data of the sense benchmarks."""

import json
import tarfile
from collections import defaultdict
from typing import NamedTuple

from safetensors.torch import save_file

from benchmarks.common import WORK, public_data
from xllexeme.archive.io.tables import WUG_SPAN, read_table
from xllexeme.datasets.semcor import read_semcor
from xllexeme.senses import Tagger, Target
from xllexeme.senses.evaluation import judge, measure, read_gold_set
from xllexeme.senses.lexicon.identifiers import synset_name
from xllexeme.senses.matching import head
from xllexeme.senses.wordnet import Sense

SENSES = public_data("senses")
WORD_IN_CONTEXT = public_data("word-in-context")
WORDNET = SENSES / "wordnet-3.0"
OMW = SENSES / "omw"
SETS = SENSES / "raganato-wsd-eval"
WORK.mkdir(parents=True, exist_ok=True)


class TaggedWord(NamedTuple):
    """A word of SemCor, with the number of its document."""

    document: int
    target: Target
    sense: Sense

    @property
    def is_held_out(self):
        """Whether the head was fitted without this word's document."""
        return is_held_out(self.document)


class CoarseSense(NamedTuple):
    """A sense of CoarseWSD-20. Its `synset` is None if WordNet lacks it."""

    word: str
    label: str
    synset: str | None
    usages: list[Target]


def is_held_out(document):
    """Tell whether a document is in the twelfth of SemCor that the head is not fitted to."""
    return document % 12 == 5


def load(language="en", **options):
    """Return a tagger on the public copies of WordNet and the OMW."""
    return Tagger.load(language, WORDNET, OMW, **options)


def save_head(tagger, weights):
    """Replace the packaged head with weights that were fitted to the tagger's model."""
    halves = {name: tensor.half().contiguous() for name, tensor in weights.items()}
    save_file(halves, head.HEAD, {"format": head.FORMAT, "model": tagger.scoring.matcher.fingerprint})


def gold_set(name):
    """Return one of the all-words sets of Raganato et al. (2017)."""
    return read_gold_set(str(SETS / name))


def f1(tagger, gold):
    """Tag a gold set, and return the F1."""
    return measure(judge(tagger, gold, tagger.tag(gold.targets)))["f1"]


def wug_target(row):
    """Return the target in a row of a word usage graph's uses."""
    start, end = row[WUG_SPAN].split(":")
    return Target(row["context"], int(start), int(end))


def mcl_wic_targets(code):
    """Return the first usage of each pair in a language's development set of MCL-WiC."""
    file = WORD_IN_CONTEXT / f"mcl_wic/dev/multilingual/dev.{code}-{code}.data"
    pairs = json.loads(file.read_text("utf-8"))
    return [Target(pair["sentence1"], int(pair["start1"]), int(pair["end1"])) for pair in pairs]


def semcor_files():
    """Return the documents of the two parts of SemCor in which all content words are tagged."""
    if not (WORK / "semcor").exists():
        with tarfile.open(WORD_IN_CONTEXT / "semcor" / "semcor.tar.xz") as packed:
            packed.extractall(WORK, filter="data")
    return sorted((WORK / "semcor").glob("brown[12]/tagfiles/*.xml"))


def semcor(wordnet):
    """Return SemCor's words whose sense this WordNet has."""
    words = []
    for document, file in enumerate(semcor_files()):
        for word in read_semcor(file):
            sense = wordnet.sense_of(f"{word.lemma}%{word.sense}")
            if sense:
                words.append(TaggedWord(document, Target(*word.usage, sense.lemma, sense.pos), sense))
    return words


def coarse_senses(wordnet):
    """Yield each sense of CoarseWSD-20 with its test usages."""
    folder = SENSES / "coarsewsd-20"
    keys = {row["sense"]: row["sensekey"] for row in read_table(str(folder / "wn_mappings.tsv"))}
    for file in sorted(folder.glob("*/test.data.txt")):
        word = file.parent.name
        lines = file.read_text("utf-8").rstrip("\n").split("\n")
        classes = file.with_name("test.gold.txt").read_text().split()
        by_class = defaultdict(list)
        for line, number in zip(lines, classes, strict=True):
            position, text = line.split("\t")
            *before, form = text.split(" ")[: int(position) + 1]
            start = sum(len(token) + 1 for token in before)
            by_class[number].append(Target(text, start, start + len(form), word, "n"))
        for number, label in json.loads(file.with_name("classes_map.txt").read_text()).items():
            # One of the table's offsets is not WordNet 3.0's, but all its keys are.
            synset = wordnet.find(keys[label])
            yield CoarseSense(word, label, synset_name(synset) if synset else None, by_class[number])
