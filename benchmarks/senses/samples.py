"""Words with their right synsets, on which the scores of tags are calibrated and measured."""

import random
import re
import string
from collections import Counter
from typing import NamedTuple

from benchmarks.senses.data import WORD_IN_CONTEXT, is_held_out, semcor_files
from xllexeme.datasets.semcor import read_tokens
from xllexeme.datasets.sources import read_sources
from xllexeme.senses import Target
from xllexeme.senses.targets import POS, POS_NAMES

SPOILINGS = ("alone", "fragment", "gibberish", "salad")
SPOILED_WORDS = 3000
SURE = 0.8


class Word(NamedTuple):
    """A word and its right synsets, if it has any. `counted` has its own document's senses."""

    target: Target
    synsets: tuple[int, ...]
    counted: Counter | None = None


def bare(word):
    """Return the word as most users give it, without lemma and part of speech."""
    return word._replace(target=Target(*word.target.usage))


def with_synsets(tagger, gold):
    """Return a gold set's targets with the synsets of their answers."""
    return [Word(target, tuple(map(tagger.wordnet.find, gold.answers[target.id]))) for target in gold.targets]


def hide_own_counts(usage, word):
    """Take a word's own document out of WordNet's counts, which come from SemCor."""
    if word.counted is None:
        return usage
    candidates = []
    for candidate in usage.candidates:
        in_document = min(word.counted[candidate.sense], candidate.sense.tagged)
        candidates.append(candidate._replace(frequency=candidate.frequency - in_document))
    return usage._replace(candidates=candidates)


def development_words(wordnet):
    """Return every word of the held-out documents bare, and content words also as stated."""
    words = []
    for document, file in enumerate(semcor_files()):
        if not is_held_out(document):
            continue
        counted = Counter()
        for usage, token in read_tokens(file):
            if token.tag != "wf":
                continue
            target = Target(*usage)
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


def spoiled(words, kinds=SPOILINGS):
    """Return words whose sentences were taken away, cut short, garbled, or replaced by random words."""
    chance = random.Random(0)
    forms = [word.target.form for word in words if word.synsets]

    def garble(found):
        is_kept = len(found[0]) < 4
        return found[0] if is_kept else "".join(chance.choices(string.ascii_lowercase, k=len(found[0])))

    def sides(target, kind):
        left = target.left(60)
        right = target.right(60)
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
    """Return MCL-WiC's French words that people gave the meaning of an English word with a sure tag.

    These labels are the tagger's own, and strict: a synset that is merely close counts as wrong.
    """
    file = WORD_IN_CONTEXT / "mcl_wic/test/crosslingual/test.en-fr.data"
    pairs = [pair for pair in read_sources([str(file)])[0].pairs if pair.sameness]
    tags = english.tag(pair.first for pair in pairs)
    return [
        Word(Target(*pair.second), (english.wordnet.find(tag.sense),))
        for pair, tag in zip(pairs, tags, strict=True)
        if tag.sense and tag.score > SURE
    ]
