"""The parts of speech that files mark, as Universal Dependencies tags."""

import re
from functools import lru_cache

# Each tag, with those that mean the same in the Penn Treebank, TreeTagger's English, CLAWS 5 and STTS.
_SAME_TAGS = {
    "ADJ": "JJ[RS]?|AJ[0CS]|ADJ[AD]",
    "ADP": "IN|RP|PRF|APPR(ART)?|APPO|APZR|PTKVZ",
    "ADV": "RB[RS]?|WRB|AV[0PQ]|P(RO|W)?AV",
    "AUX": "MD|VM0|V[AM](FIN|INF|IMP|PP)",
    "CCONJ": "CC|CONJ|CJC|KON",
    "DET": "[PW]?DT|AT0|DT[0Q]|ART|P(D|I|ID|POS|REL|W)AT",
    "INTJ": "UH|ITJ",
    "NOUN": "N|NN[S012]?",
    "NUM": "CD|CRD|CARD",
    "PART": "TO0?|POS|PRT|XX0|PTK(ZU|NEG|A)",
    "PRON": r"(PRP|WP)\$?|EX0?|PN[IPQX]|PPER|P(D|I|POS|REL|W)S",
    "PROPN": "N?NPS?|NP0|NE",
    "PUNCT": r"\$[.,(]",
    "SCONJ": "CJ[ST]|KOU[IS]",
    "SYM": "SYM",
    "VERB": "V|V[BDHV][BDGINPZ]?|VV(FIN|INF|IMP|IZU|PP)",
    "X": "F[MW]",
}
UNIVERSAL_TAGS = tuple(_SAME_TAGS)


@lru_cache(4096)
def universal_tag(tag: str) -> str | None:
    """Return the Universal Dependencies tag for a file's own, or None if its set of tags is not known."""
    tag = tag.upper()
    if tag in UNIVERSAL_TAGS:
        return tag
    return next((name for name, same in _SAME_TAGS.items() if re.fullmatch(same, tag)), None)
