"""The 30-bit code of a tagged word, whose fields mean the same in every language."""

from typing import NamedTuple

from xllexeme.senses.grammar import gender, number, tense
from xllexeme.senses.languages import Candidate, Language
from xllexeme.senses.lexicon.identifiers import POS_LETTERS
from xllexeme.senses.targets import Target

# The bits of each field, from the highest. The paper's widths add up to 27, and its four bits cannot number
# the 59 senses of "break", so the spare three go to the sense number.
_WIDTHS = (3, 7, 4, 3, 3, 8, 2)
_PROPER_NOUN = 1
_NOUN_TYPES = {
    "noun.person": 2,
    "noun.animal": 3,
    "noun.plant": 4,
    "noun.body": 5,
    "noun.artifact": 6,
    "noun.food": 7,
    "noun.substance": 7,
    "noun.location": 8,
    "noun.object": 8,
    "noun.group": 9,
    "noun.time": 10,
    "noun.quantity": 11,
    "noun.act": 12,
    "noun.event": 12,
    "noun.process": 12,
    "noun.phenomenon": 12,
    "noun.communication": 13,
}
_OTHER_NOUN = 14


class Code(NamedTuple):
    """The fields of a tag's code. Zero stands for "does not apply" or "not known"."""

    pos: int
    sense_number: int
    noun_type: int = 0
    number: int = 0
    gender: int = 0
    tense: int = 0
    reserved: int = 0

    def pack(self) -> int:
        """Return the fields as one integer, with the first in the highest bits."""
        code = 0
        for value, width in zip(self, _WIDTHS, strict=True):
            if not 0 <= value < 2**width:
                raise ValueError(f"{self} has a field that does not fit its bits")
            code = (code << width) | value
        return code

    @classmethod
    def unpack(cls, code: int) -> "Code":
        """Return the fields of the integer that `pack` gave."""
        values = []
        for width in reversed(_WIDTHS):
            values.append(code & (2**width - 1))
            code = code >> width
        return cls(*reversed(values))


def describe(target: Target, candidate: Candidate, language: Language) -> Code:
    """Return the code of a target that has the candidate's sense."""
    sense = candidate.sense
    pos = POS_LETTERS.index(sense.pos) + 1
    if sense.pos == "v":
        return Code(pos, sense.number, tense=tense(target, candidate.lemma, language.code))
    if sense.pos != "n":
        return Code(pos, sense.number)
    entry = language.wordnet.synset(sense.synset)
    return Code(
        pos,
        sense.number,
        noun_type=_PROPER_NOUN if entry.is_instance else _NOUN_TYPES.get(entry.field, _OTHER_NOUN),
        number=number(target, candidate.lemma, language.code),
        gender=gender(target, entry, language),
    )
