"""The Python calls behind the `date` commands."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.dating import auditing, evaluation, files, plotting
from xllexeme.dating.dater import Dater, Row
from xllexeme.dating.options import MIN_YEARS, SPLITS, THRESHOLD, Options
from xllexeme.dating.study import Study
from xllexeme.dating.texts import Location, read_texts


def train(archive: Location, out: Location | None = None, **settings: Any) -> Dater:
    """Learn from an archive's dated documents, and save the model if `out` is given."""
    if out is not None:
        files.check_target(out)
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
    options, splits = Options.of(settings), _listed(split)
    methods = [Options.of({"method": name}).method for name in _listed(method)]
    if unknown := set(splits) - set(SPLITS):
        raise UserError(f"--split must be one of {', '.join(SPLITS)}, not {unknown.pop()!r}")
    if model is not None:
        if methods or splits:
            raise UserError("--method and --split train models of their own: leave out them or --model")
        return [evaluation.score_model(_loaded(model), archive, options)]
    study = Study(archive, options)
    if not (splits or study.by_author):
        log.info("there are too few authors for a split by author: name their field with --unit")
    splits = splits or (["document", "author"] if study.by_author else ["document"])
    return list(evaluation.cross_validate(study, methods or ["default"], splits))


def audit(
    archive: Location,
    model: Dater | Location | None = None,
    *,
    threshold: float = THRESHOLD,
    min_years: int = MIN_YEARS,
    **settings: Any,
) -> list[Row]:
    """The documents whose language disagrees with their date, the reliable and the worst first."""
    options = Options.of(settings)
    if not (threshold >= 0 and min_years >= 0):
        raise UserError("--threshold and --min-years must be at least 0")
    judged = None if model is None else auditing.judged_by(_loaded(model), read_texts(archive, options))
    return auditing.suspects(judged or auditing.cross_judged(Study(archive, options)), threshold, min_years)


def features(archive: Location, plot: Location | None = None, **settings: Any) -> list[Row]:
    """The rates of the paper's ten words by period, drawn into the file `plot` if it is given."""
    if plot is not None:
        plotting.check_plot(Path(plot))
    rows = plotting.feature_rows(Study(archive, Options.of(settings)))
    if plot is not None:
        plotting.plot(rows, Path(plot).expanduser())
    return rows


def control(archive: Location, **settings: Any) -> list[Row]:
    """The paper's control: how well its method predicts the document that a chunk is from."""
    return list(evaluation.control(Study(archive, Options.of(settings))))


def _loaded(model: Dater | Location) -> Dater:
    return model if isinstance(model, Dater) else Dater.load(model)


def _listed(names: Sequence[str] | str) -> list[str]:
    joined = names if isinstance(names, str) else ",".join(names)
    return list(dict.fromkeys(joined.lower().replace(",", " ").split()))
