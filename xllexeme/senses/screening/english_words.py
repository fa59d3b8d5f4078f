"""What an English token can be: its closed class, or its parts of speech in WordNet."""

from collections.abc import Iterator
from itertools import dropwhile

from xllexeme.senses.screening.closed_classes import CLOSED_CLASSES, word_set
from xllexeme.senses.wordnet import WordNet

DETERMINERS = word_set("a an the my your his its our their thy every whose")
SUBJECTS = word_set("i you he she it we they thou ye who")
BE = word_set("am is are was were be been being 's 're 'm")
HAVE = word_set("have has had having hath 've")
DO = word_set("do does did doth")
MODALS = word_set("will would shall should can cannot could may might must ought 'll 'd")
NEGATIONS = word_set("not n't")
# These are adverbs if they have no object.
PARTICLES = word_set("""in on by about over under through above below across along around behind before after
    beyond up down out off since within""")
PREPOSITIONS = PARTICLES | word_set("of at for from with without against into upon until during")
CLAUSE_ENDS = word_set(". ! ? ; : )") | {""}
_ADVERBS = NEGATIONS | word_set(
    "never also just ever still always already only even now all both then so long"
)
# Past participles that are base forms too.
_PLAIN_PARTICIPLES = word_set("come become run put set cut read let hit shut hurt beat found felt")


class EnglishWords:
    """A look-up of lower-case tokens. Those of a closed class have no part of speech here."""

    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet = wordnet

    def can_be(self, token: str, parts: str) -> bool:
        """Tell whether the token can have one of these parts of speech."""
        return any(pos in parts for _, pos in self._lemmas(token))

    def is_only(self, token: str, pos: str) -> bool:
        """Tell whether the token has this part of speech and no other."""
        return {found for _, found in self._lemmas(token)} == {pos}

    def is_plural(self, token: str) -> bool:
        """Tell whether the token can be an inflected noun."""
        return any(pos == "n" and lemma != token for lemma, pos in self._lemmas(token))

    def is_base_verb(self, token: str) -> bool:
        """Tell whether the token can follow a modal."""
        return token in ("be", "have", "do", "like") or (token, "v") in self._lemmas(token)

    def is_inflected_verb(self, token: str) -> bool:
        """Tell whether the token can be a verb, but not after a modal."""
        return self.can_be(token, "v") and not self.is_base_verb(token)

    def is_participle(self, token: str) -> bool:
        """Tell whether the token can be a past participle."""
        return token in _PLAIN_PARTICIPLES or (
            self.is_inflected_verb(token) and not token.endswith(("s", "ing"))
        )

    def past_adverbs(self, tokens: list[str]) -> Iterator[str]:
        """Yield the tokens from the first one that is no adverb."""
        return dropwhile(self._is_adverb, tokens)

    def _is_adverb(self, token: str) -> bool:
        return token in _ADVERBS or (self.can_be(token, "r") and not self.can_be(token, "nv"))

    def _lemmas(self, token: str) -> list[tuple[str, str]]:
        return [] if token in CLOSED_CLASSES["en"] else self._wordnet.lemmas(token)
