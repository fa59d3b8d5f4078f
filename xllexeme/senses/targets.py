"""What goes into the tagger, and what comes out."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple

from xllexeme.common.errors import UserError
from xllexeme.contexts.function_words import FUNCTION_WORDS
from xllexeme.encoder.pieces import check_span

MARK = re.compile(r"(</?t>)", re.IGNORECASE)
WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
# Stands for the parts of speech that WordNet leaves out.
FUNCTION = "f"
_PARTS_OF_SPEECH = {
    "n": "n noun propn nn nns nnp nnps",
    "v": "v verb vb vbd vbg vbn vbp vbz",
    "a": "a s j adj adjective jj jjr jjs",
    "r": "r adv adverb rb rbr rbs",
    FUNCTION: "f pron det adp cconj sconj conj part prt prp prp$ wp wp$ wdt dt in to cc md ex",
}
POS = {tag: pos for pos, tags in _PARTS_OF_SPEECH.items() for tag in tags.split()}
POS_NAMES = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}
_REACH = 400
_PLAIN = {0xAD: None, ord("’"): "'", ord("_"): " "}


class Target(NamedTuple):
    """A usage, with its lemma and part of speech if they are known."""

    text: str
    start: int
    end: int
    lemma: str | None = None
    pos: str | None = None
    id: str = ""

    @property
    def form(self) -> str:
        return self.text[self.start : self.end]

    def words_before(self) -> list[str]:
        return WORD.findall(self.text[max(self.start - _REACH, 0) : self.start])

    def context(self) -> list[str]:
        """The other content words, as far as a long sentence would reach."""
        left, right = (
            self.text[max(self.start - _REACH, 0) : self.start],
            self.text[self.end : self.end + _REACH],
        )
        return content_words(f"{left} {right}")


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
    return " ".join(unicodedata.normalize("NFKC", form).translate(_PLAIN).lower().split())


def content_words(text: str) -> list[str]:
    return [word for word in WORD.findall(text) if len(word) > 1 and word.lower() not in FUNCTION_WORDS]


def part_of_speech(tag: str | None) -> str | None:
    """WordNet's letter for a tag of any usual set."""
    # AUX also covers the copula, which has senses, so the context must decide.
    if (tag := (tag or "").strip()).lower() in ("", "aux"):
        return None
    if tag.lower() not in POS:
        raise UserError(f"WordNet has no part of speech {tag!r}: use noun, verb, adj or adv, or give none")
    return POS[tag.lower()]


def as_target(usage: Sequence[Any]) -> Target:
    target = Target(*usage)
    check_span(*target[:3])
    return target._replace(pos=part_of_speech(target.pos)) if target.pos else target
