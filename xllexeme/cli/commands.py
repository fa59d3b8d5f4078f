"""The table of all commands. Their modules leave slow imports to the moment when a command runs."""

import click

import xllexeme
from xllexeme.cli import (
    curate,
    date,
    evaluate,
    inspect,
    queries,
    reports,
    senses,
    similarity,
    stages,
    train,
    upkeep,
    words,
)
from xllexeme.cli.parsing.command import Group

COMMANDS: dict[str, list[click.Command]] = {
    "Build a store": [
        stages.run,
        inspect.inspect,
        stages.plan,
        stages.extract,
        stages.encode,
        stages.index,
        stages.score,
    ],
    "Ask a store": [
        queries.top,
        queries.emerging,
        queries.turnover,
        queries.usages,
        queries.similar,
        queries.status,
    ],
    "Study one word": [words.drift, words.profile, words.attest, curate.curate],
    "Write files from a store": [reports.report, reports.export],
    "Look after a store": [upkeep.verify, upkeep.vacuum, upkeep.forget, upkeep.migrate],
    "Make and measure models": [train.train, evaluate.evaluate],
    "Companion tools": [senses.senses, similarity.similarity, date.date],
}

program = Group(
    "xllexeme",
    COMMANDS,
    help=xllexeme.__doc__,
    examples=[
        "xllexeme run archive/ --store store/ --periods 1800-1899,1900-1999",
        "xllexeme top --store store/",
        "xllexeme drift --help",
    ],
)
click.version_option(xllexeme.__version__, message="%(version)s", help="show the version")(program)
