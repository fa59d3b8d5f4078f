"""Undated documents placed by their language, for `run --estimate-dates`."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from xxhash import xxh3_64_hexdigest

from xllexeme.archive.documents import BY_RECORD, UNDATED, Date, Document, Rejection
from xllexeme.archive.io.streams import open_location
from xllexeme.dating.dater import NO_WORDS, Dater
from xllexeme.dating.files import located
from xllexeme.dating.model import Estimate, YearModel
from xllexeme.dating.texts import in_batches
from xllexeme.dating.words import body

ESTIMATED = "date_estimated"
# Raised whenever the same model would place a document otherwise, so that stores place theirs anew.
_METHOD = 2


@dataclass
class Placer:
    dater: Dater
    # Of the method and the model's content, so that a model that was only moved places nothing anew.
    fingerprint: str

    @classmethod
    def load(cls, path: str) -> "Placer":
        dater = Dater.load(path)
        with open_location(located(path)) as stream:
            return cls(dater, xxh3_64_hexdigest(stream.read(), seed=_METHOD))

    def __call__(
        self, file: str, everything: Iterable[Document | Rejection]
    ) -> Iterator[Document | Rejection]:
        """What was read from a file, with each undated document placed or rejected, and a mark on all."""
        for batch in in_batches(everything, lambda found: len(getattr(found, "text", ""))):
            undated = [found for found in batch if isinstance(found, Document) and found.date is UNDATED]
            bodies = [body(document.text) for document in undated]
            estimates = iter(self.dater.model.estimate(bodies, self.dater.periods) if bodies else ())
            for found in batch:
                if isinstance(found, Document):
                    is_undated = found.date is UNDATED
                    found.metadata = found.metadata | {ESTIMATED: "yes" if is_undated else "no"}
                    if is_undated:
                        found = self._placed(file, found, next(estimates))
                yield found

    def _placed(self, file: str, document: Document, estimate: Estimate | None) -> Document | Rejection:
        if estimate is None:
            return _rejection(file, document, "no_date", NO_WORDS)
        shown = f"{estimate.year} ({estimate.low}-{estimate.high})"
        if not estimate.reliable:
            reason = f"the estimate {shown} is unreliable: {self._doubt}"
            return _rejection(file, document, "unreliable_date", reason)
        document.date = Date(f"estimated {shown}", estimate.year, estimate.year)
        return document

    @property
    def _doubt(self) -> str:
        model = self.dater.model
        if not isinstance(model, YearModel):
            return "train the dating model with the default --method, which alone is calibrated"
        if model.likeness is None:
            return "this dating model of release 0.2.0 cannot vouch for the text, so train it again"
        if math.isinf(model.likeness.limits.least_words):
            return "the dating model learnt from too few documents to vouch for any text"
        return "the text is unlike those that the dating model learnt from, or too short to tell"


def _rejection(file: str, document: Document, kind: str, reason: str) -> Rejection:
    own_id = document.id if document.named_by == BY_RECORD else None
    return Rejection(file, kind, f"{document.id} has no date, and {reason}", own_id, document.record)
