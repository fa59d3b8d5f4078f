"""How long an inspection may read, and how much of the archive it has seen."""

import time
from dataclasses import dataclass, field


@dataclass
class Coverage:
    """A coverage is filled in by all that leaves something out, so that the result can say so."""

    deadline: float = 0.0
    is_sampled: bool = False
    is_listed_whole: bool = True
    listed: int = 0
    opened: set[str] = field(default_factory=set)
    # The files that were begun and could not be entered further on.
    only_begun: set[str] = field(default_factory=set)
    # The containers of which only some members were looked at, tables included.
    partly_listed: set[str] = field(default_factory=set)

    def allow(self, seconds: float) -> None:
        """Set the deadline for the next step."""
        self.deadline = time.monotonic() + seconds

    @property
    def seconds_left(self) -> float:
        """The seconds left are negative once the deadline has passed."""
        return self.deadline - time.monotonic()

    def describe(self) -> str | None:
        """Return what a user must know about the sample, or None if everything was read."""
        if not self.is_sampled:
            return None
        notes = ["the archive is large, so all counts are of a sample"]
        if not self.is_listed_whole:
            notes.append(f"it is from {len(self.opened):,} files, spread over more than could be listed")
        elif len(self.opened) < self.listed:
            notes.append(f"it is from {len(self.opened):,} of {self.listed:,} files")
        if self.only_begun:
            others = f" and {len(self.only_begun) - 1:,} more" if len(self.only_begun) > 1 else ""
            notes.append(f"time allowed only the start of {min(self.only_begun)}{others}")
        if self.partly_listed:
            notes.append(f"a metadata table in {min(self.partly_listed)} may have been missed")
        return "; ".join(notes)
