"""Words with their right synsets, on which the scores of tags are calibrated and measured."""

import random
import re
import string
from collections import Counter
from typing import NamedTuple
from xml.etree import ElementTree

from benchmarks.senses.data import DATA, is_held_out, semcor_files
from xllexeme.datasets.sources import read_sources
from xllexeme.senses import Target
from xllexeme.senses.targets import POS, POS_NAMES

SPOILINGS = ("alone", "fragment", "gibberish", "salad")
SPOILED_WORDS = 3000
SURE = 0.8
_NO_SPACE_BEFORE = {*",.;:?!)", "'s", "n't"}


class Word(NamedTuple):
    """No synset is right for a name or a function word. `counted` has its own document's senses."""

    target: Target
    synsets: tuple[int, ...]
    counted: Counter | None = None


def bare(word):
    """The word as most users give it, without lemma and part of speech."""
    return word._replace(target=Target(*word.target[:3]))


def with_synsets(tagger, gold):
    return [Word(target, tuple(map(tagger.wordnet.find, gold.answers[target.id]))) for target in gold.targets]


def hide_own_counts(usage, word):
    """WordNet's counts come from SemCor, so a word's own document is taken out of them."""
    if word.counted is None:
        return usage
    candidates = [
        candidate._replace(
            frequency=candidate.frequency - min(word.counted[candidate.sense], candidate.sense.tagged)
        )
        for candidate in usage.candidates
    ]
    return usage._replace(candidates=candidates)


def development_words(wordnet):
    """Every word of the documents that the head was not fitted to, bare, and content words also as stated."""
    words = []
    for document, file in enumerate(semcor_files()):
        if not is_held_out(document):
            continue
        counted = Counter()
        for target, token in _tokens(file):
            lemma = token.get("lemma", "")
            senses = [wordnet.sense_of(f"{lemma}%{key}") for key in token.get("lexsn", "").split(";")]
            senses = [] if "pn" in token.attrib else list(filter(None, senses))
            counted.update(senses)
            word = Word(target, tuple(sense.synset for sense in senses), counted)
            if senses:
                words += [word, word._replace(target=target._replace(lemma=lemma, pos=senses[0].pos))]
            # A key that WordNet 3.0 lacks was right in an older one, and so shows nothing.
            elif "pn" in token.attrib or not lemma:
                words.append(word)
                pos = POS.get(token.get("pos", "").lower())
                # Of the other untagged words, most are pieces of a phrase that carry the phrase's tag.
                if pos in POS_NAMES and token.get("ot") in ("idiom", "metaphor", "nonceword"):
                    words.append(word._replace(target=target._replace(pos=pos)))
    return words


def _tokens(file):
    for sentence in ElementTree.parse(file).iter("s"):
        text = ""
        spans = []
        for token in sentence:
            form = (token.text or "").strip().replace("_", " ").replace("``", '"').replace("''", '"')
            text += form if not text or form in _NO_SPACE_BEFORE else f" {form}"
            if token.tag == "wf" and form.strip():
                spans.append((len(text) - len(form), len(text), token))
        yield from ((Target(text, start, end), token) for start, end, token in spans)


def spoiled(words, kinds=SPOILINGS):
    """Words whose sentences were taken away, cut short, garbled, or replaced by words drawn at random."""
    chance = random.Random(0)
    forms = [word.target.form for word in words if word.synsets]

    def garble(found):
        is_kept = len(found[0]) < 4
        return found[0] if is_kept else "".join(chance.choices(string.ascii_lowercase, k=len(found[0])))

    def sides(target, kind):
        left = target.text[: target.start][-60:]
        right = target.text[target.end :][:60]
        if kind == "gibberish":
            return [re.sub(r"\w+", garble, side) for side in (left, right)]
        if kind == "fragment":
            return " ".join(left.split()[-1:]), " ".join(right.split()[: chance.randint(0, 1)])
        if kind == "salad":
            return [" ".join(chance.choices(forms, k=chance.randint(1, 5))) for _ in (left, right)]
        return "", ""

    result = []
    for kind in kinds:
        for word in chance.sample(words, SPOILED_WORDS):
            left, right = sides(word.target, kind)
            start = f"{left.strip()} ".lstrip()
            text = f"{start}{word.target.form} {right.strip()}".rstrip()
            moved = word.target._replace(text=text, start=len(start), end=len(start + word.target.form))
            result.append(word._replace(target=moved))
    return result


def translated_words(english):
    """MCL-WiC's French words that people gave the meaning of an English word whose tag has a high score.

    These labels are the tagger's own, and strict: a synset that is merely close counts as wrong.
    """
    file = DATA / "word-in-context" / "mcl_wic/test/crosslingual/test.en-fr.data"
    pairs = [pair for pair in read_sources([str(file)])[0].pairs if pair.sameness]
    tags = english.tag(pair[1] for pair in pairs)
    return [
        Word(Target(*pair[2]), (english.wordnet.find(tag.sense),))
        for pair, tag in zip(pairs, tags, strict=True)
        if tag.sense and tag.score > SURE
    ]
