"""What a report shows."""

from collections.abc import Sequence
from dataclasses import dataclass

from xllexeme.common.checks import check_whole, checked_location
from xllexeme.common.errors import UserError


@dataclass(frozen=True, kw_only=True)
class ReportOptions:
    """These are the options of `report`, under the names of its flags."""

    # The two periods of the first ranking. By default they are the main pair.
    between: Sequence[str | int] | None = None
    # So many words get a page, from the top.
    pages: int = 5000
    # A quotation keeps so many words on each side of the target. At 0 there are no quotations.
    quote_words: int = 30
    # So many words get a dictionary's glosses, if there is a lexicon.
    glosses: int = 100
    # These say where the lexicon is.
    wordnet: str | None = None
    omw: str | None = None

    def __post_init__(self) -> None:
        check_whole("--pages", self.pages)
        check_whole("--quote-words", self.quote_words)
        check_whole("--glosses", self.glosses)
        for name, location in (("--wordnet", self.wordnet), ("--omw", self.omw)):
            if location is not None:
                checked_location(name, location)
        if min(self.pages, self.quote_words, self.glosses) < 0:
            raise UserError("--pages, --quote-words and --glosses cannot be negative")
