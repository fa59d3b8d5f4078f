"""The paper's ten words, with their mean and spread in each period, as rows and as a plot."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from xllexeme.common.errors import UserError, needs_extra
from xllexeme.dating.chunks import PER_WORDS
from xllexeme.dating.dater import Row
from xllexeme.dating.paper import PeriodLearner
from xllexeme.dating.study import Study

_COLUMNS = 5


def feature_rows(study: Study) -> list[Row]:
    learner = PeriodLearner(study.texts, study.options, study.periods)
    chunks, placed = learner.chunks, learner.placed(np.arange(len(study.texts)))
    classes, rows = learner.classes[placed], []
    for column in chunks.best_words(placed, classes):
        rates = chunks.rates[:, [column]].toarray()[placed, 0]
        for period in np.unique(classes):
            own = rates[classes == period]
            row = {"word": chunks.words[column], "period": study.periods[period].label, "chunks": len(own)}
            rows.append(row | {"mean": float(own.mean()), "sd": float(own.std())})
    return rows


def check_plot(path: Path) -> None:
    if path.suffix.lower() not in (".svg", ".png", ".pdf"):
        raise UserError(f"--plot must end in .svg, .png or .pdf, and {path} does not")


def plot(rows: Sequence[Row], path: Path) -> None:
    with needs_extra("--plot"):
        from matplotlib.figure import Figure

    words = list(dict.fromkeys(row["word"] for row in rows))
    figure = Figure((15, 6), layout="constrained")
    figure.supylabel(f"uses in {PER_WORDS:,} words: mean and standard deviation of the chunks")
    for number, word in enumerate(words, 1):
        axes = figure.add_subplot(2, _COLUMNS, number, title=word)
        periods, means, spreads = (
            [r[name] for r in rows if r["word"] == word] for name in ("period", "mean", "sd")
        )
        axes.errorbar(periods, means, spreads, marker="o", capsize=3)
        axes.set_ylim(bottom=0)
        axes.set_xticks(periods[:: len(periods) // 10 + 1])
        axes.tick_params("x", labelrotation=90)
    figure.savefig(path)
