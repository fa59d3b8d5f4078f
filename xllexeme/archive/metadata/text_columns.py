"""Which column of a file holds its prose, when a usual name such as `article` may head mere labels."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from xllexeme.archive.io.cells import plain
from xllexeme.archive.metadata.fields import Fields

# As often as a text, these name a number, a kind, an institution or a penalty.
_AMBIGUOUS = frozenset(("context", "article", "speech", "sentence", "ocr", "body", "content", "contents"))
# These hold words about a text, so that they never replace a short one.
_ABOUT = re.compile(
    "title|headline|subject|name|author|source|publisher|citation|licen[cs]e|rights|note|remark|comment$"
    "|description|keyword|tags|label|translation|gloss|definition|bio"
)
_ADDRESS = re.compile(r"\w+://\S+|\S+\.(?:txt|xml|html?|pdf|json|docx?|jpe?g|png|tiff?)", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?…。！？।؟][\"'”’»)」]*$")
# Scripts without spaces have about two letters a word.
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]{1,2}|[^\W\d_]+")
_LOOKED_AT = 400
_SENTENCE_WORDS = 4
_LABEL_WORDS = 5
_PARAGRAPH_WORDS = 15


class TextColumns(NamedTuple):
    """Of a file's columns, the `labels` are only named like text, and the `prose` may stand in for them."""

    labels: list[str]
    prose: list[str]


def weigh_texts(names: Sequence[str], sample: Sequence[Fields]) -> TextColumns:
    """Return which of the columns that are named like text hold none, while another column does."""
    labels = [name for name in names if _holds_labels(name, sample)]
    if not labels:
        return TextColumns([], [])
    if prose := prose_columns(sample):
        return TextColumns(labels, prose if len(labels) == len(names) else [])
    # Beside a title or a note a short text may well be the text, but a number or a keyword is not.
    keywords = [name for name in labels if plain(name) in _AMBIGUOUS and _holds_keywords(name, sample)]
    if keywords and any(_holds_prose(name, sample) for name in sample[0]):
        return TextColumns(keywords, [])
    return TextColumns([], [])


def prose_columns(sample: Sequence[Fields]) -> list[str]:
    """Return the columns that mostly hold sentences, but for titles, notes and the like."""
    names = dict.fromkeys(name for fields in sample for name in fields)
    return [name for name in names if not _ABOUT.search(plain(name)) and _holds_prose(name, sample)]


def _holds_labels(name: str, sample: Sequence[Fields]) -> bool:
    values = _values(name, sample)
    is_label = _is_label if plain(name) in _AMBIGUOUS else _has_no_words
    return bool(values) and all(map(is_label, values))


def _holds_keywords(name: str, sample: Sequence[Fields]) -> bool:
    return all(_has_no_words(value) or len(_WORD.findall(value)) == 1 for value in _values(name, sample))


def _holds_prose(name: str, sample: Sequence[Fields]) -> bool:
    values = _values(name, sample)
    return 2 * sum(map(_is_prose, values)) > len(values)


def _values(name: str, sample: Sequence[Fields]) -> list[str]:
    return [value for fields in sample if (value := fields.get(name, "")[:_LOOKED_AT].strip())]


def _has_no_words(value: str) -> bool:
    return bool(_ADDRESS.fullmatch(value)) or not _WORD.search(value)


def _is_label(value: str) -> bool:
    if _has_no_words(value):
        return True
    return len(_WORD.findall(value)) <= _LABEL_WORDS and not _SENTENCE_END.search(value)


def _is_prose(value: str) -> bool:
    if _ADDRESS.fullmatch(value) or value.startswith(("{", "[{")):
        return False
    least = _SENTENCE_WORDS if _SENTENCE_END.search(value) else _PARAGRAPH_WORDS
    return len(_WORD.findall(value)) >= least
