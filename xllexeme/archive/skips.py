"""The count of what was left out on purpose, which stays small however many files there are."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from xllexeme.archive.problems import Skip, skip

COPY = "copy"
# Why whole files are skipped, by kind. A reader gives its own reason for what it skips within a file.
_REASONS = {
    "checksum": "checksums",
    "code": "code, schemas, settings and logs",
    COPY: "copies of files that are read in another format",
    "documentation": "READMEs, licences, manifests and backups",
    "hidden": "hidden files and folders",
    "image": "images",
    "metadata": "metadata tables",
    "no_documents": "files that hold no documents, such as lists",
    "semeval_extra": "SemEval's targets, answers and lemmatised copies",
    "special": "pipes, devices, and links that are not followed",
    "store": "folders that hold a store",
    "superseded": "members that a later one of the same name replaces",
    "unfinished": "temporary files and unfinished downloads",
}


def skipped_file(path: str, kind: str) -> Skip:
    """Return the skip of a whole file or folder."""
    return skip(path, kind, _REASONS[kind])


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

    def add_files(self, paths: Sequence[str], kind: str) -> None:
        """Count whole files of one kind, all at once."""
        if paths:
            self.add(skipped_file(min(paths), kind), len(paths))

    def update(self, other: "Skips") -> None:
        """Add all that `other` has counted."""
        for kind, example in other.examples.items():
            self.add(example, other.counts[kind])
