"""This command compares models with human judgments."""

from collections.abc import Sequence
from typing import Any

from xllexeme.cli.flags import format_flag, machine_flags
from xllexeme.cli.output import print_rows
from xllexeme.cli.parsing.command import command
from xllexeme.cli.parsing.parameters import flag, positional
from xllexeme.cli.parsing.values import FILE, SEED, WHOLE, Choice, Location
from xllexeme.common.errors import UserError
from xllexeme.encoder.checkpoint import DEFAULT_MODEL
from xllexeme.settings import Settings

_LOCAL_FILE = Location(as_path=True)
_LOCAL_FOLDER = Location(folder=True, as_path=True)


@command(
    "xllexeme evaluate dwug_en/ --model small --baseline count-vectors",
    "xllexeme evaluate wic/test/test.data.txt --development wic/dev",
)
@positional(
    "dataset", "DATASET", type=FILE, help="a WUG folder, RuShiftEval, the SemEval layout, or WiC pairs"
)
@flag(
    "--model",
    type=FILE,
    multiple=True,
    metavar="MODEL",
    group="Systems",
    help=f"repeat it to compare models (default: {DEFAULT_MODEL})",
)
@flag(
    "--baseline",
    type=Choice(["frequency", "count-vectors"]),
    multiple=True,
    group="Systems",
    help="a method that needs no model; may repeat",
)
@flag("--sample", type=WHOLE, default=200, group="Sampling", help="usages to draw a period")
@flag("--repeats", type=WHOLE, default=1, group="Sampling", help="draws to average; the paper has 10")
@flag("--seed", type=SEED, default=0, group="Sampling", help="seed of the first draw and of the bootstrap")
@flag(
    "--gold",
    type=_LOCAL_FILE,
    metavar="FILE",
    group="Data",
    help="words and their change, in place of the data set's",
)
@flag("--language", metavar="CODE", group="Data", help="its language (default: from a SemEval folder's name)")
@flag(
    "--development",
    type=FILE,
    several=True,
    metavar="PATH",
    group="Data",
    help="pairs on which to set WiC's threshold",
)
@flag(
    "--store",
    type=_LOCAL_FOLDER,
    metavar="DIR",
    help="keep the SemEval pipeline's stores here, to reuse them",
)
@flag(
    "--answers", type=_LOCAL_FOLDER, metavar="DIR", help="write the first system's SemEval answer files here"
)
@format_flag
@machine_flags
def evaluate(
    dataset: str,
    model: Sequence[str],
    baseline: Sequence[str],
    sample: int,
    repeats: int,
    seed: int,
    device: str,
    precision: str,
    format: str,
    **options: Any,
) -> None:
    """Compare models with human judgments of change, or of word-in-context pairs."""
    from xllexeme.evaluation.baselines import BASELINES, Baseline
    from xllexeme.evaluation.runner import evaluate as evaluate_systems
    from xllexeme.evaluation.systems import find_model
    from xllexeme.evaluation.tasks import Sampling

    settings = Settings(sample=sample, device=device, precision=precision)
    if repeats < 1:
        raise UserError("--repeats must be at least 1, and --seed at least 0")
    if not model and not baseline:
        model = [DEFAULT_MODEL]
    models = [find_model(name, settings.device, settings.precision) for name in model]
    baselines = [Baseline(name, BASELINES[name]) for name in baseline]
    protocol = Sampling(sample, repeats, seed)
    print_rows(evaluate_systems(dataset, [*models, *baselines], protocol, **options), format)
