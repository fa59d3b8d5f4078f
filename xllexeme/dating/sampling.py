"""Draw as many of an archive's texts as fit in memory, evenly over its decades."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from xllexeme.common.hashing import hash_text
from xllexeme.common.progress import log
from xllexeme.dating.texts import LONGEST_TEXT, Text

MOST_CHARACTERS = 1 << 27
MOST_TEXTS = 50_000


class Sample(NamedTuple):
    """A sample has the texts that fit, of how many documents, and whether nothing was left out or cut."""

    texts: list[Text]
    documents: int
    is_whole: bool


class _Entry(NamedTuple):
    """The entry with the lowest lot is the first to leave its decade. Its number breaks ties."""

    lot: int
    number: int
    text: Text


def sample(texts: Iterable[Text], seed: int = 0) -> Sample:
    """Keep a random sample in one pass. When there is no more room, the fullest decade gives way."""
    heaps: dict[int, list[_Entry]] = defaultdict(list)
    sizes: Counter[int] = Counter()
    total = 0
    documents = 0
    has_cut_any = False
    for documents, text in enumerate(texts, 1):
        if len(text.body) > LONGEST_TEXT:
            text = text._replace(body=text.body[:LONGEST_TEXT])
            has_cut_any = True
        decade = int(text.year // 10)
        heapq.heappush(heaps[decade], _Entry(hash_text(seed, text.key), documents, text))
        sizes[decade] += _size(text)
        total += _size(text)
        while total > MOST_CHARACTERS:
            fullest = max(sizes, key=sizes.__getitem__)
            dropped = heapq.heappop(heaps[fullest]).text
            sizes[fullest] -= _size(dropped)
            total -= _size(dropped)
    # In the order of their lots, so that the names of the files change nothing.
    kept = [entry.text for entry in sorted(chain.from_iterable(heaps.values()))]
    if len(kept) < documents:
        log.info("learning from a sample of %s of the %s documents", f"{len(kept):,}", f"{documents:,}")
    return Sample(kept, documents, is_whole=len(kept) == documents and not has_cut_any)


def _size(text: Text) -> int:
    """Count a short text as longer than it is, which limits the number of texts too."""
    return max(len(text.body), MOST_CHARACTERS // MOST_TEXTS)
