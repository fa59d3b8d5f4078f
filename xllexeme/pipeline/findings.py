"""What a run has met in the archive, told before it encodes, and also if it stops."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from xllexeme.archive.documents import Rejection
from xllexeme.common.progress import log
from xllexeme.inspection.facts import facts_of
from xllexeme.inspection.naming import Row, rejection_line, worth_naming
from xllexeme.inspection.tally import Tally
from xllexeme.inspection.wording import short_form
from xllexeme.settings import Settings


@dataclass
class Findings:
    """Findings cover the listing and the files that this run read, and never the rest of the store."""

    tally: Tally = field(default_factory=Tally)
    rejections: list[Rejection] = field(default_factory=list)
    _is_told: bool = False

    def add(self, tally: Tally, rejections: Iterable[Rejection]) -> None:
        """Add what some files gave."""
        self.tally.update(tally)
        self.rejections += rejections

    def tell(self, settings: Settings) -> None:
        """Log the short form of an inspection, once, if any document was read."""
        if self._is_told or not self.tally.formats:
            return
        self._is_told = True
        facts = facts_of(self.tally, Counter(why.kind for why in self.rejections), settings)
        for line in short_form(facts):
            log.info("%s", line)
        for warning in facts["warnings"]:
            log.warning("%s", warning)

    def tell_of_stop(self, settings: Settings) -> None:
        """Say what was read and what could not be, since either may be why the run stops."""
        self.tell(settings)
        rows = [{"file": why.file, "kind": why.kind, "reason": why.reason} for why in self.rejections]
        name_rejections(rows, listed_by="`xllexeme inspect --json`")


def name_rejections(rejected: Sequence[Row], listed_by: str) -> None:
    """Log a few rejections of different files and kinds, and say what lists the others."""
    named = worth_naming(rejected)
    for row in named:
        log.warning("%s", rejection_line(row))
    if len(rejected) > len(named):
        log.warning("and %d more, which %s lists", len(rejected) - len(named), listed_by)
