"""SemCor's sentences, and the WordNet senses of their words."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from xllexeme.common.errors import UserError
from xllexeme.datasets.examples import TaggedWord, Usage
from xllexeme.datasets.tokens import join_tokens


def read_semcor(file: Path) -> Iterator[TaggedWord]:
    """Yield the words of a SemCor document that are tagged with one sense."""
    for usage, token in read_tokens(file):
        if _has_one_sense(token):
            key = token.attrib["lexsn"]
            yield TaggedWord(usage, token.attrib["lemma"], key, _field_of(key))


def read_tokens(file: Path) -> Iterator[tuple[Usage, ElementTree.Element]]:
    """Yield each token that is not blank as a usage in its sentence, with its XML element."""
    try:
        sentences = ElementTree.parse(file).iter("s")
    except ElementTree.ParseError as error:
        line, _ = error.position
        raise UserError(f"{file}: line {line}: not well-formed XML") from error
    for sentence in sentences:
        text, spans = join_tokens((token.text or "").strip() for token in sentence)
        for token, (start, end) in zip(sentence, spans, strict=True):
            if text[start:end].strip():
                yield (text, start, end), token


def _has_one_sense(token: ElementTree.Element) -> bool:
    if "lemma" not in token.attrib or "lexsn" not in token.attrib:
        return False
    # Names are tagged only as a person, group or place, and an undecided word has several keys.
    return "pn" not in token.attrib and ";" not in token.attrib["lexsn"]


def _field_of(key: str) -> str:
    """Return a sense key's second part, which is the number of its lexicographer file."""
    parts = key.split(":")
    return parts[1] if len(parts) > 1 else ""
