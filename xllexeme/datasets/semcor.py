"""SemCor's sentences, and the WordNet senses of their words."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from xllexeme.common.errors import UserError
from xllexeme.datasets.examples import TaggedWord

_NO_SPACE_BEFORE = {*",.;:?!)", "'s", "n't"}


def read_semcor(file: Path) -> Iterator[TaggedWord]:
    try:
        sentences = ElementTree.parse(file).iter("s")
    except ElementTree.ParseError as error:
        raise UserError(f"{file}: line {error.position[0]}: not well-formed XML") from error
    for sentence in sentences:
        text, tagged = "", []
        for token in sentence:
            word = (token.text or "").strip().replace("_", " ").replace("``", '"').replace("''", '"')
            text += word if not text or word in _NO_SPACE_BEFORE else f" {word}"
            if word.strip() and _has_one_sense(token):
                tagged.append(
                    (len(text) - len(word), len(text), token.attrib["lemma"], token.attrib["lexsn"])
                )
        for start, end, lemma, key in tagged:
            # The key's second field is the lexicographer file.
            yield TaggedWord((text, start, end), lemma, key, "".join(key.split(":")[1:2]))


def _has_one_sense(token: ElementTree.Element) -> bool:
    """Names are tagged only as a person, group or place, and an undecided word has several keys."""
    return (
        {"lemma", "lexsn"} <= set(token.attrib)
        and "pn" not in token.attrib
        and ";" not in token.attrib["lexsn"]
    )
