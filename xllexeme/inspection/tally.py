"""Counts of the documents that pass by. They stay small, and those of several readers add up."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from xllexeme.archive.documents import Date, Document, Roles
from xllexeme.archive.skips import Skips

Item = TypeVar("Item")
_EXCERPTS = 24
_MOST_LANGUAGES = 200
_EXCERPT_CHARACTERS = 400


class Lottery(Generic[Item]):
    """A lottery keeps the items with the lowest hashes: a fair sample, whatever their order."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._items: dict[int, Item] = {}
        self._limit = float("inf")

    def wants(self, key: int) -> bool:
        """Say whether an item of this hash could be kept, so that no other has to be made."""
        return key < self._limit

    def add(self, key: int, item: Item) -> None:
        """Enter an item under its hash."""
        self._items.setdefault(key, item)
        if len(self._items) > 2 * self._size:
            self._items = self.winners()
            self._limit = max(self._items)

    def winners(self) -> dict[int, Item]:
        """Return the items that are kept, in the order of their hashes."""
        return {key: self._items[key] for key in sorted(self._items)[: self._size]}


class Excerpt(NamedTuple):
    """An excerpt has a document's opening, and a stretch from its middle, which no title page distorts."""

    id: str
    date: Date
    opening: str
    middle: str


@dataclass
class Tally:
    """A tally counts documents by what users get wrong most easily, and keeps a few excerpts."""

    formats: Counter[str] = field(default_factory=Counter)
    # By the first and the last year in which a date may lie.
    years: Counter[tuple[int, int]] = field(default_factory=Counter)
    date_sources: Counter[str] = field(default_factory=Counter)
    roles: Counter[Roles] = field(default_factory=Counter)
    # By what the field `language` says, as it is written.
    stated_languages: Counter[str] = field(default_factory=Counter)
    excerpts: Lottery[Excerpt] = field(default_factory=lambda: Lottery(_EXCERPTS))
    skips: Skips = field(default_factory=Skips)

    def add(self, document: Document) -> None:
        """Count a document that is kept."""
        self.formats[document.format] += 1
        self.years[document.date.first_year, document.date.last_year] += 1
        self.date_sources[document.date_source] += 1
        if document.fields:
            self.roles[document.fields] += 1
        stated = document.metadata.get("language")
        if stated and (len(self.stated_languages) < _MOST_LANGUAGES or stated in self.stated_languages):
            self.stated_languages[stated] += 1
        key = document.record or 0
        if self.excerpts.wants(key):
            self.excerpts.add(key, _excerpt(document))

    def update(self, other: "Tally") -> None:
        """Add all that `other` has counted."""
        self.formats.update(other.formats)
        self.years.update(other.years)
        self.date_sources.update(other.date_sources)
        self.roles.update(other.roles)
        self.stated_languages.update(other.stated_languages)
        self.skips.update(other.skips)
        for key, excerpt in other.excerpts.winners().items():
            self.excerpts.add(key, excerpt)


def _excerpt(document: Document) -> Excerpt:
    text = document.text
    start = max(len(text) - _EXCERPT_CHARACTERS, 0) // 2
    middle = text[start : start + _EXCERPT_CHARACTERS]
    return Excerpt(document.id, document.date, text[:_EXCERPT_CHARACTERS], middle)
