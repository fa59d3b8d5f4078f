"""Usages as curation keeps them: whole, so that they outlast the sample, the model and the file."""

from collections.abc import Collection
from typing import NamedTuple

from xllexeme.common.hashing import hash_text
from xllexeme.store import identity


class VectorKey(NamedTuple):
    """This is the key of a usage's vector, under any model."""

    form: str
    sentence: int
    start: int
    end: int


class Source(NamedTuple):
    """These are the columns of a row of the documents table by which `forget` knows a document."""

    id: str
    date: str
    file: str
    named_by: str
    document: int
    content: int
    record: int | None

    @property
    def quotation_mark(self) -> int:
        """The mark that bars this version of a document from curation, and from nothing else."""
        return hash_text("quoted", self.content)

    def is_forgotten(self, forgotten: Collection[int]) -> bool:
        """Say whether one of a store's marks of forgotten documents is this one's."""
        return any(mark in forgotten for mark in (self.quotation_mark, *identity.marks(self._asdict())))


class Anchor(NamedTuple):
    """An anchor is a span in a sentence of a document. One that was not sampled has no `vector`."""

    source: Source
    text: str
    start: int
    end: int
    vector: VectorKey | None = None

    @property
    def spot(self) -> int:
        """The hash of its sentence and its place in that, which all repeats of the sentence share."""
        return spot_of(self.text, self.start)

    @property
    def key(self) -> str:
        """The name by which steps refer to it."""
        return as_hex(hash_text(self.source.id, self.source.date, self.spot))

    def marked(self, context: int | None = None) -> str:
        """Return the sentence with the span in brackets, or only so many characters on each side."""
        first = 0 if context is None else max(self.start - context, 0)
        before = self.text[first : self.start]
        after = self.text[self.end :][:context]
        return f"{before}[{self.text[self.start : self.end]}]{after}"


def spot_of(text: str, start: int) -> int:
    """Return a hash of a place in a sentence, which is the same however the lines are wrapped."""
    return hash_text(identity.squeezed(text), len(identity.squeezed(text[:start])))


def as_hex(number: int) -> str:
    """Spell a signed hash as text, since many tools for JSON round such a number."""
    return f"{number + (1 << 63):016x}"


def from_hex(text: str) -> int:
    """Return the hash that `as_hex` spelt."""
    if len(text) != 16:
        raise ValueError(f"{text!r} is no hash")
    return int.from_bytes(bytes.fromhex(text)) - (1 << 63)
