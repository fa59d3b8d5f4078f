"""Names a usage's dictionary sense, with WordNet and the Open Multilingual Wordnet."""

from typing import TYPE_CHECKING

from xllexeme.common.lazy import on_first_use

if TYPE_CHECKING:
    from xllexeme.senses.codes import Code
    from xllexeme.senses.sources import lexicon_available
    from xllexeme.senses.tagger import Tagger
    from xllexeme.senses.targets import Tag, Target

__all__ = ["Code", "Tag", "Tagger", "Target", "lexicon_available"]

_HOMES = {
    "Code": "codes",
    "Tag": "targets",
    "Tagger": "tagger",
    "Target": "targets",
    "lexicon_available": "sources",
}
__getattr__ = on_first_use(__name__, _HOMES)
