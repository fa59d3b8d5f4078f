"""WordNet's file index.sense, made again for a copy that lacks it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from xllexeme.senses.lexicon.editions import Texts
from xllexeme.senses.lexicon.identifiers import POS_OF_PART

_SYNTACTIC_MARKER = re.compile(r"\((a|p|ip)\)")
# In the order of their digits in a sense key. The last is a satellite adjective.
_SYNSET_KINDS = "nvars"


class _Synset(NamedTuple):
    """A line of a data file. `words` has each lemma's id in its lexicographer file."""

    field_number: str
    kind: str
    words: dict[str, str]
    links: list[str]


def sense_index(texts: Texts) -> str:
    """Return index.sense, made from the synsets, the order of each word's senses and the tag counts."""
    counts = {}
    for key, _, count in map(str.split, texts["cntlist.rev"].splitlines()):
        counts[_SYNTACTIC_MARKER.sub("", key)] = count
    lines = []
    for part in POS_OF_PART:
        numbers = _sense_numbers(texts[f"index.{part}"])
        for lemma, key, offset in _keys(texts[f"data.{part}"]):
            lines.append(f"{key} {offset} {numbers[lemma, offset]} {counts.get(key, 0)}\n")
    return "".join(lines)


def _sense_numbers(index: str) -> dict[tuple[str, str], int]:
    """Return the number of each lemma and offset. An index line ends with its lemma's offsets in order."""
    numbers = {}
    for lemma, _, synset_count, *rest in _rows(index):
        for number, offset in enumerate(rest[-int(synset_count) :], 1):
            numbers[lemma, offset] = number
    return numbers


def _keys(data: str) -> Iterator[tuple[str, str, str]]:
    """Yield the lemma, key and offset of each sense in a data file, as senseidx(5WN) defines them."""
    synsets = {offset: _synset(cells) for offset, *cells in _rows(data)}
    for offset, synset in synsets.items():
        head_word = head_id = ""
        if synset.kind == "s":
            # A satellite's key ends with the first word of the adjective that it is similar to.
            head = synsets[synset.links[synset.links.index("&") + 1]]
            head_word, head_id = next(iter(head.words.items()))
        digit = _SYNSET_KINDS.index(synset.kind) + 1
        for lemma, lex_id in synset.words.items():
            yield lemma, f"{lemma}%{digit}:{synset.field_number}:{lex_id}:{head_word}:{head_id}", offset


def _synset(cells: list[str]) -> _Synset:
    field_number, kind, word_count, *rest = cells
    end = 2 * int(word_count, 16)
    words: dict[str, str] = {}
    for word, lex_id in zip(rest[:end:2], rest[1:end:2], strict=True):
        # Of "Earth" and "earth" in one synset, the first counts.
        words.setdefault(_SYNTACTIC_MARKER.sub("", word).lower(), f"{int(lex_id, 16):02}")
    return _Synset(field_number, kind, words, rest[end:])


def _rows(text: str) -> Iterator[list[str]]:
    for line in text.splitlines():
        # The licence at the start of a file is indented.
        if not line.startswith(" "):
            before_gloss, _, _ = line.partition("|")
            yield before_gloss.split()
