"""`xllexeme.inspect`: an archive through a run's readers, with no Spark, no model and no store."""

from collections import Counter
from typing import Any

from xllexeme.archive.documents import UNDATED, Document, Rejection
from xllexeme.archive.problems import Skip
from xllexeme.common.errors import UserError
from xllexeme.common.locations import Location, absolute
from xllexeme.contexts import metadata
from xllexeme.contexts.admission import language_or_rejection
from xllexeme.contexts.function_words import FUNCTION_WORDS
from xllexeme.inspection.facts import by_count, facts_of
from xllexeme.inspection.naming import worth_naming
from xllexeme.inspection.periods import PeriodCounts
from xllexeme.inspection.sampling.coverage import Coverage
from xllexeme.inspection.sampling.reading import read_sample
from xllexeme.inspection.tally import Tally
from xllexeme.inspection.words import WordSample
from xllexeme.settings import Settings, read_config

_WORDS_SHOWN = 25
_FIELDS_SHOWN = 40
_REJECTIONS_LISTED = 1000


def inspect(archive: Location, *, config: Location | None = None, **settings: Any) -> dict[str, Any]:
    """Return what a run with these settings would make of an archive. A large one is sampled.

    The counts are those of what was read, and `sampled` says whether that was less than all.
    """
    from_file, _ = read_config(config) if config else ({}, {})
    survey = _Survey(Settings(**from_file | Settings.read_values(settings)))
    coverage = Coverage()
    forgiven = ["no_date"] if survey.settings.estimate_dates else []
    sample = read_sample(absolute(archive), survey.settings, forgiven, survey.tally.skips, coverage)
    for file, found in sample:
        survey.add(file, found)
    return survey.result(coverage)


class _Survey:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.tally = Tally()
        self._analysis = settings.analysis()
        self._periods = PeriodCounts(settings)
        self._words = WordSample(self._analysis)
        self._field_names: Counter[str] = Counter()
        self._rejections: list[Rejection] = []
        self._undated = 0

    def add(self, file: str, found: Document | Rejection) -> None:
        if isinstance(found, Skip):
            self.tally.skips.add(found)
        elif isinstance(found, Rejection):
            self._rejections.append(found)
        elif found.date is UNDATED:
            self._undated += 1
        else:
            self._add_document(file, found)

    def result(self, coverage: Coverage) -> dict[str, Any]:
        facts = facts_of(self.tally, Counter(why.kind for why in self._rejections), self.settings)
        periods, left_out = self._periods.settle()
        words = self._words.count()
        content_words = {word: count for word, count in words.items() if word not in FUNCTION_WORDS}
        by_file = sorted(self._rejections, key=lambda why: why.file)
        rejected = ({"file": why.file, "kind": why.kind, "reason": why.reason} for why in by_file)
        return {
            "sampled": coverage.is_sampled,
            "sample": coverage.describe(),
            "files_read": len(coverage.opened),
            **facts,
            "other_fields": list(by_count(self._field_names, _FIELDS_SHOWN)),
            "periods": periods,
            "left_out": left_out,
            "words": by_count(words, _WORDS_SHOWN),
            "content_words": by_count(content_words, _WORDS_SHOWN) if len(content_words) < len(words) else {},
            "rejected": worth_naming(rejected, _REJECTIONS_LISTED),
            "warnings": facts["warnings"] + self._warnings(periods, coverage),
        }

    def _add_document(self, file: str, document: Document) -> None:
        language = language_or_rejection(document, file, self._analysis)
        if isinstance(language, Rejection):
            self._rejections.append(language)
            return
        self.tally.add(document)
        self._periods.add(document, file)
        self._words.add(document, language)
        self._field_names.update(document.metadata.keys())

    def _warnings(self, periods: dict[str, int], coverage: Coverage) -> list[str]:
        settings = self.settings
        warnings = []
        if self._undated:
            warnings.append(f"{self._undated:,} more documents are undated, for --estimate-dates to place")
        elif sum(map(bool, periods.values())) < 2:
            outcome = "in this sample" if coverage.is_sampled else "so a run would stop"
            warnings.append(f"fewer than two periods have documents, {outcome}")
        named = [*metadata.parse_where(settings.where), settings.unit, settings.language_field]
        try:
            metadata.check_fields(filter(None, named), {*metadata.BUILT_IN_FIELDS, *self._field_names})
        except UserError as error:
            warnings.append(str(error))
        return warnings
