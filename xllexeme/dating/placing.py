"""Place undated documents by their language, for `run --estimate-dates`."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from xxhash import xxh3_64_hexdigest

from xllexeme.archive.documents import BY_RECORD, UNDATED, Date, Document, Rejection
from xllexeme.archive.io.streams import open_location
from xllexeme.dating.body import body
from xllexeme.dating.dater import Dater
from xllexeme.dating.estimates import NO_WORDS, Estimate
from xllexeme.dating.model_files import model_file
from xllexeme.dating.texts import in_batches
from xllexeme.dating.years.model import YearModel

ESTIMATED = "date_estimated"
# Raised whenever the same model would place a document otherwise, so that stores place theirs anew.
_METHOD = 2


@dataclass
class Placer:
    """A placer gives an undated document its estimated year, if that is reliable."""

    dater: Dater
    # Of the method and the model's content, so that a model that was only moved places nothing anew.
    fingerprint: str

    @classmethod
    def load(cls, path: str) -> "Placer":
        """Load a dating model, and take the fingerprint of its file."""
        dater = Dater.load(path)
        with open_location(model_file(path)) as stream:
            return cls(dater, xxh3_64_hexdigest(stream.read(), seed=_METHOD))

    def __call__(
        self, file: str, everything: Iterable[Document | Rejection]
    ) -> Iterator[Document | Rejection]:
        """Pass on what was read from a file. Place or reject each undated document, and mark all."""
        for batch in in_batches(everything, _length):
            undated = [found for found in batch if isinstance(found, Document) and found.date is UNDATED]
            bodies = [body(document.text) for document in undated]
            estimates = iter(self.dater.model.estimate(bodies, self.dater.periods) if bodies else ())
            for found in batch:
                if isinstance(found, Rejection):
                    yield found
                elif found.date is UNDATED:
                    found.metadata = found.metadata | {ESTIMATED: "yes"}
                    yield self._placed(file, found, next(estimates))
                else:
                    found.metadata = found.metadata | {ESTIMATED: "no"}
                    yield found

    def _placed(self, file: str, document: Document, estimate: Estimate | None) -> Document | Rejection:
        if estimate is None:
            return _rejection(file, document, "no_date", NO_WORDS)
        shown = f"{estimate.year} ({estimate.low}-{estimate.high})"
        if not estimate.reliable:
            reason = f"the estimate {shown} is unreliable: {self._doubt}"
            return _rejection(file, document, "unreliable_date", reason)
        document.date = Date(f"estimated {shown}", estimate.year, estimate.year)
        document.date_source = "estimate"
        return document

    @property
    def _doubt(self) -> str:
        """This is the reason to give when the model does not vouch for an estimate."""
        model = self.dater.model
        if not isinstance(model, YearModel):
            return "train the dating model with the default --method, which alone is calibrated"
        if model.likeness is None:
            return "this dating model of release 0.2.0 cannot vouch for the text, so train it again"
        if math.isinf(model.likeness.limits.least_words):
            return "the dating model learnt from too few documents to vouch for any text"
        return "the text is unlike those that the dating model learnt from, or too short to tell"


def _length(found: Document | Rejection) -> int:
    return len(found.text) if isinstance(found, Document) else 0


def _rejection(file: str, document: Document, kind: str, reason: str) -> Rejection:
    stated_id = document.id if document.named_by == BY_RECORD else None
    return Rejection(file, kind, f"{document.id} has no date, and {reason}", stated_id, document.record)
