"""Names a usage's dictionary sense, with WordNet and the Open Multilingual Wordnet.

`tagger` leads a usage through the steps. `screening` finds its candidates among the senses that `wordnet` and
`languages` read from the `lexicon`. `scoring` sums their scores, which come from `matching` or the `paper`.
`choices` turns the winner into a tag, with a probability from `calibration` and a code from `codes`.
"""

from typing import TYPE_CHECKING

from xllexeme.common.lazy import on_first_use

if TYPE_CHECKING:
    from xllexeme.senses.codes import Code
    from xllexeme.senses.lexicon.sources import lexicon_available
    from xllexeme.senses.tagger import Tagger
    from xllexeme.senses.targets import Tag, Target

__all__ = ["Code", "Tag", "Tagger", "Target", "lexicon_available"]

_HOMES = {
    "Code": "codes",
    "Tag": "targets",
    "Tagger": "tagger",
    "Target": "targets",
    "lexicon_available": "lexicon.sources",
}
__getattr__ = on_first_use(__name__, _HOMES)
