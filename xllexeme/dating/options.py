"""The settings of the `date` commands. Each field is a flag and a keyword argument."""

from dataclasses import dataclass

from xllexeme.archive.options import ReadOptions
from xllexeme.common.options import option

METHODS = ("default", "paper", "bayes")
SPLITS = ("document", "author", "chunk")
# The least score and the least gap in years for which an audit lists a document.
THRESHOLD = 2.0
MIN_YEARS = 20


@dataclass(frozen=True, kw_only=True)
class Options(ReadOptions):
    """These are the settings of dating, beside those of reading an archive."""

    periods: tuple[str, ...] = option(
        (), "as 1790-1899,1950-2029 or a width such as 25y (default: a width that gives up to five)", "RANGES"
    )
    unit: str | None = option(
        None, "field that names the author (default: author, president, ...)", "FIELD", any_case=True
    )
    method: str = option(
        "default", "default, paper (its random forest) or bayes (its baseline)", "NAME", choices=METHODS
    )
    language: str = option("en", "the language whose sentences make up a chunk", "CODE")
    chunk_sentences: int = option(500, "sentences in a chunk of the paper's method", "N", least=1)
    seed: int = option(0, "seed of the sample, the folds and the forest", "N", least=0, most=(1 << 32) - 1)


FIELDS = Options.options()
