"""An archive as texts to date or to learn from, and a sample of it that fits in memory."""

import heapq
import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from xllexeme.archive.documents import Date, Document, Rejection
from xllexeme.archive.listing.sources import list_sources
from xllexeme.archive.metadata.fields import is_blank, matching
from xllexeme.archive.options import ReadOptions
from xllexeme.archive.reading import Piece, read
from xllexeme.common.errors import UserError
from xllexeme.common.hashing import hash_text
from xllexeme.common.locations import absolute
from xllexeme.common.progress import log
from xllexeme.contexts.periods import Period, place
from xllexeme.dating.words import body

Location = str | os.PathLike[str]
AUTHOR = ("author", "authorname", "authors", "authorid", "president", "speaker", "writer", "creator", "autor")
MOST_CHARACTERS = 1 << 27
MOST_TEXTS = 50_000
_LONGEST_TEXT = 1 << 21
_REJECTIONS_NAMED = 5
# A text's probabilities take as much room as this many characters.
_TEXT_COST = 2000
_T = TypeVar("_T")


class Text(NamedTuple):
    """A document's body. `author` is empty if unknown, and `work` is shared by its pages and its copies."""

    id: str
    date: Date
    body: str
    author: str
    work: str

    @property
    def year(self) -> float:
        return (self.date.first_year + self.date.last_year) / 2

    @property
    def key(self) -> int:
        return hash_text(self.body[:_LONGEST_TEXT])

    def years_from(self, year: float) -> float:
        """How far a year lies after the stated date, or before it if negative."""
        return year - min(max(year, self.date.first_year), self.date.last_year)


def read_texts(
    archive: Location, options: ReadOptions, unit: str | None = None, *, undated: bool = False
) -> Iterator[Text]:
    """The dated documents or, with `undated`, all. What is rejected is logged, and an error if all is."""
    root = absolute(archive)
    sources, rejections = list_sources(root, options)
    first, rejected, kept = rejections[:_REJECTIONS_NAMED], len(rejections), 0
    forgiven = ("no_date", "bad_date") if undated else ()
    for source in sources:
        for found in read(root, Piece(source, source.size), options, forgiven):
            if isinstance(found, Rejection):
                first, rejected = [*first, found][:_REJECTIONS_NAMED], rejected + 1
            else:
                kept += 1
                yield _as_text(found, unit)
    if not kept:
        reasons = "; ".join(f"{why.file}: {why.reason}" for why in first[:3])
        raise UserError(f"{archive} has no {'' if undated else 'dated '}text{reasons and f' ({reasons})'}")
    for why in first:
        log.warning("rejected %s: %s", why.file, why.reason)
    if rejected > len(first):
        log.warning("and %d more", rejected - len(first))


def _as_text(document: Document, unit: str | None) -> Text:
    names = (document.metadata[field] for field in matching(document.metadata, AUTHOR, unit))
    author = next((name for name in names if not is_blank(name)), "")
    # Catalogues give one person with and without the years of life, and with either name first.
    author = " ".join(
        sorted(re.findall(r"\w+", re.sub(r"(?<=\w) *[(\[][^()\[\]]*[)\]]", "", author).lower()))
    )
    text = Text(document.id, document.date, body(document.text), author, document.unit or "")
    return text if text.work else text._replace(work=str(text.key))


def sample(texts: Iterable[Text], seed: int = 0) -> tuple[list[Text], int, bool]:
    """The texts that fit, of how many, and whether nothing is missing. Full decades give way first."""
    decades: dict[int, list[tuple[int, int, Text]]] = defaultdict(list)
    sizes: Counter[int] = Counter()
    least = MOST_CHARACTERS // MOST_TEXTS
    total = seen = 0
    is_whole = True
    for seen, text in enumerate(texts, 1):
        is_whole &= len(text.body) <= _LONGEST_TEXT
        text, decade = text._replace(body=text.body[:_LONGEST_TEXT]), int(text.year // 10)
        heapq.heappush(decades[decade], (hash_text(seed, text.key), seen, text))
        sizes[decade] += (size := max(len(text.body), least))
        total += size
        while total > MOST_CHARACTERS:
            fullest = max(sizes, key=sizes.__getitem__)
            sizes[fullest] -= (size := max(len(heapq.heappop(decades[fullest])[2].body), least))
            total -= size
    # In an order of their own, so that the names of the files change nothing.
    kept = [text for _, _, text in sorted(entry for heap in decades.values() for entry in heap)]
    if len(kept) < seen:
        log.info("learning from a sample of %s of the %s documents", f"{len(kept):,}", f"{seen:,}")
    return kept, seen, is_whole and len(kept) == seen


def in_batches(texts: Iterable[_T], length: Callable[[_T], int]) -> Iterator[list[_T]]:
    batch: list[_T] = []
    size = 0
    for text in texts:
        batch.append(text)
        if (size := size + length(text) + _TEXT_COST) >= _LONGEST_TEXT:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def periods_of(texts: Sequence[Text], periods: Sequence[Period]) -> np.ndarray:
    """Each text's period by number, or a negative one if it lies within none."""
    firsts, lasts = np.array([text.date[1:] for text in texts]).T
    return place(firsts, lasts, periods)
