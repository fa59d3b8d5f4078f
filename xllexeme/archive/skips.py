"""The count of what was left out on purpose, which stays small however many files there are."""

from collections import Counter
from dataclasses import dataclass, field

from xllexeme.archive.problems import Skip


@dataclass
class Skips:
    """Skips are counted by kind. Of each kind only one is kept, as an example."""

    counts: Counter[str] = field(default_factory=Counter)
    examples: dict[str, Skip] = field(default_factory=dict)

    def add(self, skipped: Skip, count: int = 1) -> None:
        """Count one skip, or `count` of its kind."""
        self.counts[skipped.kind] += count
        example = self.examples.get(skipped.kind)
        # The first by name is the same in whatever order the files come.
        if example is None or skipped.file < example.file:
            self.examples[skipped.kind] = skipped

    def update(self, other: "Skips") -> None:
        """Add all that `other` has counted."""
        for kind, example in other.examples.items():
            self.add(example, other.counts[kind])
