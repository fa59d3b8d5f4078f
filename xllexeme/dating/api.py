"""The Python calls behind the `date` commands."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from xllexeme.common.errors import UserError
from xllexeme.common.locations import Location
from xllexeme.common.progress import log
from xllexeme.dating.auditing import cross_judged, judged_by, suspects
from xllexeme.dating.dater import Dater
from xllexeme.dating.estimates import Row
from xllexeme.dating.evaluation import cross_validate, score_model
from xllexeme.dating.model_files import checked_out
from xllexeme.dating.options import MIN_YEARS, SPLITS, THRESHOLD, Options
from xllexeme.dating.paper.control import control_rows
from xllexeme.dating.paper.features import check_plot, feature_rows, plot_features
from xllexeme.dating.study import Study
from xllexeme.dating.texts import read_texts


def train(archive: Location, out: Location | None = None, **settings: Any) -> Dater:
    """Learn from an archive's dated documents, and save the model if `out` is given."""
    if out is not None:
        checked_out(out)
    dater = Study(archive, Options.of(settings)).train()
    if out is not None:
        dater.save(out)
    return dater


def evaluate(
    archive: Location,
    model: Dater | Location | None = None,
    *,
    method: Sequence[str] | str = (),
    split: Sequence[str] | str = (),
    **settings: Any,
) -> list[Row]:
    """Score a model on a dated archive or, without one, each method on what each split holds out."""
    options = Options.of(settings)
    splits = _listed(split)
    methods = [Options.of({"method": name}).method for name in _listed(method)]
    if unknown := set(splits) - set(SPLITS):
        raise UserError(f"--split must be one of {', '.join(SPLITS)}, not {unknown.pop()!r}")
    if model is not None:
        if methods or splits:
            raise UserError("--method and --split train models of their own: leave out them or --model")
        return [score_model(_loaded(model), archive, options)]
    study = Study(archive, options)
    return list(cross_validate(study, methods or ["default"], splits or _default_splits(study)))


def audit(
    archive: Location,
    model: Dater | Location | None = None,
    *,
    threshold: float = THRESHOLD,
    min_years: int = MIN_YEARS,
    **settings: Any,
) -> list[Row]:
    """List the documents whose language disagrees with their date, the reliable and the worst first."""
    options = Options.of(settings)
    if not (threshold >= 0 and min_years >= 0):
        raise UserError("--threshold and --min-years must be at least 0")
    if model is not None:
        judged = judged_by(_loaded(model), read_texts(archive, options))
        if judged:
            return suspects(judged, threshold, min_years)
    return suspects(cross_judged(Study(archive, options)), threshold, min_years)


def features(archive: Location, plot: Location | None = None, **settings: Any) -> list[Row]:
    """Return the rates of the paper's ten words by period, and draw them into the file `plot` if given."""
    if plot is not None:
        check_plot(Path(plot))
    study = Study(archive, Options.of(settings))
    rows = feature_rows(study.texts, study.options, study.periods)
    if plot is not None:
        plot_features(rows, Path(plot).expanduser())
    return rows


def control(archive: Location, **settings: Any) -> list[Row]:
    """Run the paper's control: measure how well its method predicts the document that a chunk is from."""
    study = Study(archive, Options.of(settings))
    return list(control_rows(study.texts, study.options))


def _default_splits(study: Study) -> list[str]:
    if study.by_author:
        return ["document", "author"]
    log.info("there are too few authors for a split by author: name their field with --unit")
    return ["document"]


def _loaded(model: Dater | Location) -> Dater:
    return model if isinstance(model, Dater) else Dater.load(model)


def _listed(names: Sequence[str] | str) -> list[str]:
    """Return the distinct names in lower case, whether a list, commas or spaces part them."""
    joined = names if isinstance(names, str) else ",".join(names)
    return list(dict.fromkeys(joined.lower().replace(",", " ").split()))
