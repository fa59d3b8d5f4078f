"""What goes into the tagger, and what comes out."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from xllexeme.common.errors import UserError
from xllexeme.encoder.usages import Usage, check_span

MARK = re.compile(r"(</?t>)", re.IGNORECASE)
WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
# Stands for the parts of speech that WordNet leaves out.
FUNCTION = "f"
_TAGS_OF_POS = {
    "n": "n noun propn nn nns nnp nnps",
    "v": "v verb vb vbd vbg vbn vbp vbz",
    "a": "a s j adj adjective jj jjr jjs",
    "r": "r adv adverb rb rbr rbs",
    FUNCTION: "f pron det adp cconj sconj conj part prt prp prp$ wp wp$ wdt dt in to cc md ex",
}
POS = {tag: pos for pos, tags in _TAGS_OF_POS.items() for tag in tags.split()}
POS_NAMES = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}
# The characters on either side of a target that a long sentence would reach.
SENTENCE_REACH = 400
# Drops soft hyphens, and writes apostrophes and spaces in one way.
_PLAIN = {0xAD: None, ord("’"): "'", ord("_"): " "}

# Usages as callers give them: each is a Target's fields, of which only the first three are needed.
Usages = Iterable[Sequence[Any]]


class Target(NamedTuple):
    """A usage to tag, with its lemma and part of speech if they are known."""

    text: str
    start: int
    end: int
    lemma: str | None = None
    pos: str | None = None
    id: str = ""

    @property
    def form(self) -> str:
        """The marked word as it is written."""
        return self.text[self.start : self.end]

    @property
    def usage(self) -> Usage:
        """The text and the span, as the encoder takes them."""
        return self.text, self.start, self.end

    def left(self, reach: int) -> str:
        """Return up to `reach` characters before the marked word."""
        return self.text[max(self.start - reach, 0) : self.start]

    def right(self, reach: int) -> str:
        """Return up to `reach` characters after the marked word."""
        return self.text[self.end : self.end + reach]

    def words_before(self) -> list[str]:
        """Return the words before the marked one in their order, as far as a long sentence would reach."""
        return WORD.findall(self.left(SENTENCE_REACH))


class Input(NamedTuple):
    """A file's targets, with its language and the right senses by id, if it states them."""

    targets: list[Target]
    language: str | None
    answers: dict[str, list[str]]


class Tag(NamedTuple):
    """A usage's sense, with the probability that it is right as `score`, or else the `reason` for none."""

    sense: str | None = None
    gloss: str | None = None
    score: float | None = None
    code: int | None = None
    reason: str | None = None
    synonyms: tuple[str, ...] = ()
    synset: str | None = None


def spelling(form: str) -> str:
    """Return a form as the dictionary spells its lemmas: in lower case, with single spaces."""
    plain = unicodedata.normalize("NFKC", form).translate(_PLAIN)
    return " ".join(plain.lower().split())


def part_of_speech(tag: str) -> str | None:
    """Return WordNet's letter for a tag of any usual set, or None if the context must decide."""
    tag = tag.strip()
    # AUX also covers the copula, which has senses.
    if tag.lower() in ("", "aux"):
        return None
    if tag.lower() not in POS:
        raise UserError(f"WordNet has no part of speech {tag!r}: use noun, verb, adj or adv, or give none")
    return POS[tag.lower()]


def as_target(usage: Sequence[Any]) -> Target:
    """Check a caller's usage, and return it with WordNet's letter as its part of speech."""
    target = Target(*usage)
    check_span(target.text, target.start, target.end)
    return target._replace(pos=part_of_speech(target.pos)) if target.pos else target
