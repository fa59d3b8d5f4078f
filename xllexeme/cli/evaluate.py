"""The command that compares models with human judgments."""

import argparse
from pathlib import Path
from typing import Any

from xllexeme.cli.output import add_format, print_rows
from xllexeme.common.errors import UserError
from xllexeme.encoder.checkpoint import DEFAULT_MODEL
from xllexeme.settings import Settings

_SUMMARY = "compare models with human judgments of change, or of word-in-context pairs"


def add_commands(commands: Any) -> None:
    parser = commands.add_parser("evaluate", help=_SUMMARY, description=_SUMMARY)
    add = parser.add_argument
    add("dataset", metavar="DATASET", help="a WUG folder, RuShiftEval, the SemEval layout, or WiC pairs")
    add(
        "--model", action="append", default=[], help=f"repeat it to compare models (default: {DEFAULT_MODEL})"
    )
    add("--baseline", action="append", default=[], choices=["frequency", "count-vectors"], help="may repeat")
    add("--sample", type=int, default=200, metavar="N", help="usages to draw a period (default: 200)")
    add("--repeats", type=int, default=1, metavar="N", help="draws to average (default: 1; the paper: 10)")
    add("--seed", type=int, default=0, metavar="N", help="seed of the first draw and of the bootstrap")
    add("--gold", type=Path, metavar="FILE", help="words and their change, in place of the data set's")
    add("--language", metavar="CODE", help="default: from a SemEval folder's name")
    add("--store", type=Path, metavar="DIR", help="keep the SemEval pipeline's stores here, to reuse them")
    add("--answers", type=Path, metavar="DIR", help="write the first system's SemEval answer files here")
    add("--development", nargs="+", default=[], metavar="PATH", help="pairs on which to set WiC's threshold")
    for name in ("device", "precision"):
        add(f"--{name}", type=str.lower, default="auto", help=Settings.options()[name].declared.help)
    add_format(parser)
    parser.set_defaults(handler=_handle)


def _handle(arguments: argparse.Namespace) -> None:
    from xllexeme.evaluation.baselines import BASELINES, Baseline
    from xllexeme.evaluation.runner import evaluate
    from xllexeme.evaluation.systems import find_model
    from xllexeme.evaluation.tasks import Protocol

    machine = Settings(sample=arguments.sample, device=arguments.device, precision=arguments.precision)
    if arguments.repeats < 1 or arguments.seed < 0:
        raise UserError("--repeats must be at least 1, and --seed at least 0")
    names = arguments.model or ([] if arguments.baseline else [DEFAULT_MODEL])
    models = [find_model(name, machine.device, machine.precision) for name in names]
    baselines = [Baseline(name, BASELINES[name]) for name in arguments.baseline]
    protocol = Protocol(arguments.sample, arguments.repeats, arguments.seed)
    options = {
        name: getattr(arguments, name) for name in ("gold", "language", "store", "answers", "development")
    }
    print_rows(evaluate(arguments.dataset, [*models, *baselines], protocol, **options), arguments.format)
