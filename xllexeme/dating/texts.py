"""Read an archive as texts to date or to learn from."""

import re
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
from xllexeme.common.locations import Location, absolute
from xllexeme.common.progress import log
from xllexeme.common.sized_batches import sized_batches
from xllexeme.contexts.periods import Period, place
from xllexeme.dating.body import body

AUTHOR = ("author", "authorname", "authors", "authorid", "president", "speaker", "writer", "creator", "autor")
# So many characters of a text are learnt from.
LONGEST_TEXT = 1 << 21
_BATCH_CHARACTERS = 1 << 21
# A text's probabilities take as much room as this many characters.
_TEXT_COST = 2000
_REJECTIONS_NAMED = 5
_BRACKETS_AFTER_NAME = re.compile(r"(?<=\w) *[(\[][^()\[\]]*[)\]]")
_T = TypeVar("_T")


class Text(NamedTuple):
    """A text is a document's body. `author` is empty if unknown, and `work` unites its pages and copies."""

    id: str
    date: Date
    body: str
    author: str
    work: str

    @property
    def year(self) -> float:
        """The year to learn is the middle of the stated date."""
        return (self.date.first_year + self.date.last_year) / 2

    @property
    def key(self) -> int:
        """The key is a hash of as much of the body as is learnt from."""
        return hash_text(self.body[:LONGEST_TEXT])

    def years_from(self, year: float) -> float:
        """Return how far a year lies after the stated date, or before it if negative."""
        nearest = min(max(year, self.date.first_year), self.date.last_year)
        return year - nearest

    def without_body(self) -> "Text":
        """Drop the body, so that a whole archive's texts fit in memory."""
        return self._replace(body="")


def read_texts(
    archive: Location, options: ReadOptions, author_field: str | None = None, *, undated: bool = False
) -> Iterator[Text]:
    """Yield the dated documents or, with `undated`, all. Log rejections, and raise if nothing else comes."""
    root = absolute(archive)
    sources, rejections = list_sources(root, options)
    named = rejections[:_REJECTIONS_NAMED]
    rejected = len(rejections)
    has_any_text = False
    forgiven = ("no_date", "bad_date") if undated else ()
    for source in sources:
        for found in read(root, Piece(source, source.size), options, forgiven):
            if isinstance(found, Rejection):
                rejected += 1
                if len(named) < _REJECTIONS_NAMED:
                    named.append(found)
            else:
                has_any_text = True
                yield _as_text(found, author_field)
    if not has_any_text:
        message = f"{archive} has no text" if undated else f"{archive} has no dated text"
        reasons = "; ".join(f"{rejection.file}: {rejection.reason}" for rejection in named[:3])
        raise UserError(f"{message} ({reasons})" if reasons else message)
    for rejection in named:
        log.warning("rejected %s: %s", rejection.file, rejection.reason)
    if rejected > len(named):
        log.warning("and %d more", rejected - len(named))


def _as_text(document: Document, author_field: str | None) -> Text:
    text = Text(document.id, document.date, body(document.text), _author(document, author_field), work="")
    return text._replace(work=document.unit or str(text.key))


def _author(document: Document, author_field: str | None) -> str:
    names = (document.metadata[field] for field in matching(document.metadata, AUTHOR, author_field))
    name = next((name for name in names if not is_blank(name)), "")
    # Catalogues give one person with and without the years of life, and with either name first.
    without_years = _BRACKETS_AFTER_NAME.sub("", name)
    return " ".join(sorted(re.findall(r"\w+", without_years.lower())))


def in_batches(texts: Iterable[_T], length: Callable[[_T], int]) -> Iterator[list[_T]]:
    """Yield lists of about as many texts as a model can date at once. `length` counts their characters."""
    return sized_batches(texts, lambda text: length(text) + _TEXT_COST, _BATCH_CHARACTERS)


def year_ranges(texts: Sequence[Text]) -> tuple[np.ndarray, np.ndarray]:
    """Return the first and the last year of each text's date."""
    firsts = np.array([text.date.first_year for text in texts])
    lasts = np.array([text.date.last_year for text in texts])
    return firsts, lasts


def periods_of(texts: Sequence[Text], periods: Sequence[Period]) -> np.ndarray:
    """Return the number of each text's period, or a negative one if it lies within none."""
    return place(*year_ranges(texts), periods)
