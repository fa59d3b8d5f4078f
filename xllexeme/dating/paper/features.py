"""The paper's ten words, with their mean and spread in each period, as rows and as a plot."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from xllexeme.common.errors import UserError, needs_extra
from xllexeme.contexts.periods import Period
from xllexeme.dating.estimates import Row
from xllexeme.dating.options import Options
from xllexeme.dating.paper.chunks import PER_WORDS
from xllexeme.dating.paper.learning import PeriodLearner
from xllexeme.dating.texts import Text

_COLUMNS = 5


def feature_rows(texts: Sequence[Text], options: Options, periods: Sequence[Period]) -> list[Row]:
    """Return a row for each of the best words and each period that has chunks."""
    learner = PeriodLearner(texts, options, periods)
    chunks = learner.chunks
    placed = learner.placed_chunks(np.arange(len(texts)))
    classes = learner.classes[placed]
    rows = []
    for column in chunks.best_words(placed, classes):
        rates = chunks.rates[:, [column]].toarray()[placed, 0]
        for period in np.unique(classes):
            in_period = rates[classes == period]
            rows.append(
                {
                    "word": chunks.words[column],
                    "period": periods[period].label,
                    "chunks": len(in_period),
                    "mean": float(in_period.mean()),
                    "sd": float(in_period.std()),
                }
            )
    return rows


def check_plot(path: Path) -> None:
    """Refuse a file name that does not say which kind of image to write."""
    if path.suffix.lower() not in (".svg", ".png", ".pdf"):
        raise UserError(f"--plot must end in .svg, .png or .pdf, and {path} does not")


def plot_features(rows: Sequence[Row], path: Path) -> None:
    """Draw a panel for each word of `feature_rows`, and save the figure."""
    with needs_extra("--plot"):
        from matplotlib.figure import Figure

    figure = Figure((15, 6), layout="constrained")
    figure.supylabel(f"uses in {PER_WORDS:,} words: mean and standard deviation of the chunks")
    words = dict.fromkeys(row["word"] for row in rows)
    for number, word in enumerate(words, 1):
        points = [row for row in rows if row["word"] == word]
        periods = [point["period"] for point in points]
        means = [point["mean"] for point in points]
        spreads = [point["sd"] for point in points]
        axes = figure.add_subplot(2, _COLUMNS, number, title=word)
        axes.errorbar(periods, means, spreads, marker="o", capsize=3)
        axes.set_ylim(bottom=0)
        axes.set_xticks(periods[:: len(periods) // 10 + 1])
        axes.tick_params("x", labelrotation=90)
    figure.savefig(path)
