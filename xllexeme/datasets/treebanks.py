"""Sentences with parts of speech: CoNLL-U, SemCor, WordNet's examples and lines of `word_TAG`."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from xllexeme.archive.io.streams import DECOMPRESSORS
from xllexeme.archive.io.tables import opened
from xllexeme.common.errors import UserError
from xllexeme.contexts.lexicon import is_word
from xllexeme.contexts.parts_of_speech import universal_tag
from xllexeme.datasets import semcor
from xllexeme.datasets.examples import Usage
from xllexeme.datasets.files import faults_at
from xllexeme.datasets.finding import files_under, matching_paths
from xllexeme.datasets.tokens import join_tokens

# The Penn Treebank's tags do not tell these from verbs and prepositions, as Universal Dependencies does.
_BE = {"be", "am", "is", "are", "was", "were", "been", "being"}
_AUXILIARY_BEFORE_VERB = {"have", "has", "had", "having", "do", "does", "did"}
_CONJUNCTIONS = {"although", "because", "if", "that", "though", "unless", "whereas", "whether", "while"}
_WORDNET_FILES = {"data.noun": "NOUN", "data.verb": "VERB", "data.adj": "ADJ", "data.adv": "ADV"}


class Tagged(NamedTuple):
    """A usage with its Universal Dependencies tag."""

    usage: Usage
    tag: str

    @property
    def form(self) -> str:
        """The word as it is written."""
        text, start, end = self.usage
        return text[start:end]


Sentence = list[Tagged]


def read_treebanks(pattern: str) -> list[Sentence]:
    """Return the tagged words of each sentence in the files that a path or wildcard leads to."""
    sentences = []
    with matching_paths(pattern) as paths:
        for path in paths:
            for file in files_under(path) if path.is_dir() else [path]:
                words = (
                    [word for word in sentence if word.tag and is_word(word.form)] for sentence in _read(file)
                )
                sentences += list(filter(None, words))
    if not sentences:
        raise UserError(
            f"{pattern}: holds no parts of speech as CoNLL-U, SemCor, WordNet or lines of word_TAG"
        )
    return sentences


def _read(file: Path) -> Iterator[Sentence]:
    if file.name in _WORDNET_FILES:
        return _read_wordnet(file)
    if file.suffix == ".xml":
        return _read_semcor(file)
    if {".conllu", ".conll"} & set(file.suffixes):
        return _read_conllu(file)
    return _read_tagged_lines(file) if ".txt" in file.suffixes else iter(())


def _lines(file: Path) -> list[str]:
    with opened(str(file)) as stream:
        unpack = DECOMPRESSORS.get(file.suffix[1:])
        return (unpack(stream) if unpack else stream).read().decode("utf-8-sig", "replace").split("\n")


def _read_semcor(file: Path) -> Iterator[Sentence]:
    for _, tokens in groupby(semcor.read_tokens(file), lambda token: token[0][0]):
        usages, elements = zip(*tokens, strict=True)
        sentence = _from_penn(usages, [element.get("pos", "") for element in elements])
        # A phrase such as "took place" has one tag for all its words.
        yield [word for word in sentence if " " not in word.form]


def _read_wordnet(file: Path) -> Iterator[Sentence]:
    """Yield each example in which a word of its synset stands once. Rare uses have as many as common ones."""
    for line in _lines(file):
        head, _, gloss = line.partition(" | ")
        stems = [lemma.removesuffix("e") for lemma in re.findall(r" ([a-z]{3,}) [\da-f](?= )", head)]
        for example in re.findall(r'"([^"]+)"', gloss) if stems else ():
            found = list(re.finditer(rf"\b({'|'.join(stems)})(e|e?s|ed|ing)?\b", example, re.IGNORECASE))
            if len(found) == 1:
                text = example[0].upper() + example[1:]
                yield [Tagged((text, *found[0].span()), _WORDNET_FILES[file.name])]


def _read_tagged_lines(file: Path) -> Iterator[Sentence]:
    for line in _lines(file):
        tokens = [token.rpartition("_") for token in line.split()]
        text, spans = join_tokens(form for form, _, _ in tokens)
        yield _from_penn([(text, *span) for span in spans], [tag for _, _, tag in tokens])


def _from_penn(usages: Sequence[Usage], tags: list[str]) -> Sentence:
    words = [Tagged(usage, universal_tag(tag) or "") for usage, tag in zip(usages, tags, strict=True)]
    return [
        word._replace(tag=_refined(word, words[place + 1 : place + 4])) for place, word in enumerate(words)
    ]


def _refined(word: Tagged, following: Sentence) -> str:
    form = word.form.lower()
    next_tag = next((other.tag for other in following if other.tag != "ADV"), "")
    if word.tag == "VERB" and (form in _BE or (form in _AUXILIARY_BEFORE_VERB and next_tag == "VERB")):
        return "AUX"
    if form == "to":
        return "PART" if next_tag == "VERB" else "ADP"
    if form == "not":
        return "PART"
    return "SCONJ" if word.tag == "ADP" and form in _CONJUNCTIONS else word.tag


def _read_conllu(file: Path) -> Iterator[Sentence]:
    numbered = enumerate(_lines(file), 1)
    for is_blank, block in groupby(numbered, lambda line: not line[1].strip()):
        if not is_blank:
            yield _conllu_sentence(file, [(number, line) for number, line in block if line[0] != "#"])


def _conllu_sentence(file: Path, lines: list[tuple[int, str]]) -> Sentence:
    text = ""
    marks = []
    # The words of a contraction follow it, and are tagged as far as they spell it: "don't", but not "zum".
    last_part = 0
    position = 0
    for number, line in lines:
        with faults_at(file, number):
            ids, form, _, tag, _, _, _, _, _, notes = line.rstrip("\r").split("\t")
            if "." in ids:
                continue
            first, _, last = ids.partition("-")
            if int(first) > last_part:
                position = len(text)
                text += form if "SpaceAfter=No" in notes else form + " "
            if last:
                last_part = int(last)
            elif text.startswith(form, position):
                marks.append((position, position + len(form), universal_tag(tag) or ""))
                position += len(form)
    return [Tagged((text.rstrip(" "), start, end), tag) for start, end, tag in marks]
