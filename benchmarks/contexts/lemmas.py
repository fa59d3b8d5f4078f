"""The share of a treebank's nouns, verbs and adjectives that get its lemma when it is read as plain text.

    python -m benchmarks.contexts.lemmas en_ewt-ud-dev.conllu.xz en [--errors 50]

A token is right if the word with its span has its lemma, letter case aside. The first figure is for the
tokens that are words here too. The second counts all others as wrong: "$", a file's name, or the halves of
"well-known", which the English treebanks part. Rules are worked out on the first half of the sentences, and
only its errors are ever listed.
"""

import argparse
import lzma
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from xllexeme.archive.documents import Date, Document
from xllexeme.contexts.analysis import Analysis, analyse

_TAGS = ("NOUN", "VERB", "ADJ")


class Token(NamedTuple):
    """A token of a treebank starts at an offset in its sentence."""

    start: int
    form: str
    lemma: str


class Sentence(NamedTuple):
    """A sentence has its plain text, and its nouns, verbs and adjectives."""

    text: str
    tokens: list[Token]


class Outcome(NamedTuple):
    """An outcome is a token's lemma beside the word that was found, which is None if none has its span."""

    form: str
    lemma: str
    word: str | None

    @property
    def is_right(self) -> bool:
        """The word is right if it is the lemma, letter case aside."""
        return self.word is not None and self.word.lower() == self.lemma.lower()


def read_treebank(path: Path) -> Iterator[Sentence]:
    """Yield the sentences of a CoNLL-U file, which may be packed with xz."""
    data = path.read_bytes()
    content = (lzma.decompress(data) if path.suffix == ".xz" else data).decode()
    for block in content.strip().split("\n\n"):
        yield _sentence(block.split("\n"))


def _sentence(lines: list[str]) -> Sentence:
    text = next(line.removeprefix("# text = ") for line in lines if line.startswith("# text = "))
    tokens = []
    position = 0
    # The parts of a contraction need not be written: German "im" is "in dem".
    last_part = 0
    start = 0
    for number, form, lemma, tag, *_ in (line.split("\t") for line in lines if line[0] != "#"):
        if "." in number:
            continue
        first, _, last = number.partition("-")
        if int(first) > last_part:
            start = text.index(form, position)
            position = start + len(form)
        if last:
            last_part = int(last)
        elif tag in _TAGS:
            tokens.append(Token(text.find(form, start), form, lemma))
    return Sentence(text, tokens)


def outcomes(sentences: list[Sentence], language: str) -> list[Outcome]:
    """Analyse each sentence as a document, and return what became of its tokens."""
    date = Date("2000", 2000, 2000)
    documents = [Document(str(number), date, sentence.text) for number, sentence in enumerate(sentences)]
    described, rows = analyse(documents, language, Analysis(language))
    words = {
        (row["document"], row["offset"] + start, form): word
        for row in rows.select(["document", "offset", "starts", "forms", "words"]).to_pylist()
        for start, form, word in zip(row["starts"], row["forms"], row["words"], strict=True)
    }
    return [
        Outcome(token.form, token.lemma, words.get((key, token.start, token.form)))
        for key, sentence in zip(described["document"].to_pylist(), sentences, strict=True)
        for token in sentence.tokens
    ]


def main() -> None:
    """Print the share of right lemmas in each half of a treebank, and in the whole."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank", type=Path)
    parser.add_argument("language")
    parser.add_argument("--errors", type=int, default=0, help="list so many errors of the first half")
    arguments = parser.parse_args()
    sentences = list(read_treebank(arguments.treebank))
    middle = len(sentences) // 2
    first = outcomes(sentences[:middle], arguments.language)
    second = outcomes(sentences[middle:], arguments.language)
    for name, found in (("first half", first), ("second half", second), ("whole", first + second)):
        right = sum(outcome.is_right for outcome in found)
        words = sum(outcome.word is not None for outcome in found)
        print(f"{name}: {right / words:.2%} of {words:,} words, {right / len(found):.2%} of all tokens")
    errors = Counter(outcome for outcome in first if outcome.word and not outcome.is_right)
    for (form, lemma, word), count in errors.most_common(arguments.errors):
        print(count, form, lemma, word, sep="\t")


if __name__ == "__main__":
    main()
