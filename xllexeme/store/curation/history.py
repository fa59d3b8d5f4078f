"""The steps that users have taken on one word. Steps are only ever added, and an undo is one too."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from secrets import token_hex
from typing import NamedTuple

from xllexeme.store.curation.anchors import Anchor

KINDS = ("name", "merge", "split", "move", "dismiss", "accept", "reject", "undo")


class SeenSense(NamedTuple):
    """A sense as a user saw it is the keys of its usages. Its `number` only says what it was called."""

    number: int
    usages: tuple[str, ...]


@dataclass(frozen=True)
class Step:
    """A step acts on `senses`, and `others` are the word's remaining senses, which mark their bounds.

    The `senses` of a split are its parts, and a move to a new sense has none. `usages` are those that are
    moved, accepted or rejected. The numbers in an `imported` step are another store's.
    """

    kind: str
    senses: tuple[SeenSense, ...] = ()
    others: tuple[SeenSense, ...] = ()
    usages: tuple[str, ...] = ()
    name: str | None = None
    undoes: str | None = None
    imported: bool = False
    id: str = field(default_factory=lambda: token_hex(8))
    time: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))

    @property
    def keys(self) -> set[str]:
        """The keys of all usages that it refers to."""
        return {*self.usages, *(key for sense in (*self.senses, *self.others) for key in sense.usages)}

    @property
    def senses_made(self) -> int:
        """The number of senses that it adds to the word."""
        if self.kind == "split":
            return len(self.senses) - 1
        return int(self.kind == "move" and not self.senses)

    def without(self, keys: Collection[str]) -> "Step":
        """Return the step without any reference to these usages."""

        def kept(usages: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(key for key in usages if key not in keys)

        return replace(
            self,
            senses=tuple(SeenSense(number, kept(usages)) for number, usages in self.senses),
            others=tuple(SeenSense(number, kept(usages)) for number, usages in self.others),
            usages=kept(self.usages),
        )


@dataclass(frozen=True)
class History:
    """A word's history has its steps in order, and by key each usage that they refer to."""

    word: str
    steps: tuple[Step, ...] = ()
    anchors: Mapping[str, Anchor] = field(default_factory=dict)

    @property
    def standing(self) -> list[Step]:
        """The steps that are in force."""
        undone = {step.undoes for step in self.steps}
        return [step for step in self.steps if step.kind != "undo" and step.id not in undone]

    def number_of(self, step: Step) -> int:
        """Return a step's place in the history, from 1, by which users name it."""
        return [known.id for known in self.steps].index(step.id) + 1

    def extended(self, steps: Iterable[Step], anchors: Mapping[str, Anchor]) -> "History":
        """Return the history with those of the steps that it lacks, and with the anchors that they need."""
        known = {step.id for step in self.steps}
        added = [step for step in steps if step.id not in known]
        needed = {key: anchors[key] for step in added for key in sorted(step.keys) if key not in self.anchors}
        return History(self.word, (*self.steps, *added), {**self.anchors, **needed})

    def without_forgotten(self, forgotten: Collection[int]) -> "History":
        """Return the history without the usages of forgotten documents. If it had no others, it is empty."""
        if not forgotten:
            return self
        gone = {key for key, anchor in self.anchors.items() if anchor.source.is_forgotten(forgotten)}
        if not gone:
            return self
        kept = {key: anchor for key, anchor in self.anchors.items() if key not in gone}
        # Even the word may have come from those documents alone.
        steps = tuple(step.without(gone) for step in self.steps) if kept else ()
        return History(self.word, steps, kept)
