"""These commands run Spark: run, plan, and the four stages."""

import os
from typing import Any

from xllexeme.change.thresholds import SIGNIFICANT
from xllexeme.cli.declared import declared_flags
from xllexeme.cli.flags import archive_argument, config_flag, format_flag, store_flag
from xllexeme.cli.output import print_record, print_summary
from xllexeme.cli.parsing.command import command
from xllexeme.cli.parsing.parameters import Decorator, switch, together
from xllexeme.common.locations import is_remote
from xllexeme.common.options import Option
from xllexeme.pipeline.spark.head_start import launch_meanwhile
from xllexeme.settings import Settings

# A digest names so many words and senses.
_NAMED = 10
_ALL = list(Settings.options().values())
_ENCODING = [setting for setting in _ALL if setting.declared.step == "encode"]
_MACHINE = [setting for setting in _ALL if setting.declared.step is None]

_reading_flags = together(
    switch("--append", help="add these files and delete nothing"),
    switch("--confirm", help="go on though most files are gone or bad"),
)


def _job_flags(settings: list[Option]) -> Decorator:
    """Return the flags of a command that runs Spark with these settings."""
    return together(
        config_flag,
        switch("--verbose", help="show Spark's log"),
        format_flag,
        # A run only hashes its seed.
        declared_flags(settings, heading="Settings of the machine, which no store remembers", any_seed=True),
    )


machine_flags = _job_flags(_MACHINE)


@command(
    "xllexeme run archive/ --store store/ --periods 1800-1899,1900-1999",
    "xllexeme run more-files/ --store store/ --append",
)
@archive_argument
@store_flag
@_reading_flags
@_job_flags(_ALL)
def run(archive: str, format: str, **options: Any) -> None:
    """Run every stage; running it again refreshes the store.

    The store remembers its settings, and "" restores a default.
    """
    _run_stages(archive, format, **options)


@command("xllexeme plan archive/ --periods 25y --model xl-lexeme")
@archive_argument
@_job_flags(_ALL)
def plan(archive: str, format: str, **options: Any) -> None:
    """Say what a run would read and encode, and how long it would take."""
    from xllexeme.pipeline.plan import plan as plan_run

    print_summary(plan_run(archive, **options), format)


@command("xllexeme extract archive/ --store store/ --words plane,cell,gay")
@archive_argument
@store_flag
@_reading_flags
@_job_flags(_ALL)
def extract(archive: str, format: str, **options: Any) -> None:
    """Read the archive, count its words and sample their usages.

    The store remembers its settings, and "" restores a default.
    """
    _run_stages(archive, format, stages=["extract"], **options)


@command("xllexeme encode --store store/ --model xl-lexeme --device cuda")
@store_flag
@_job_flags([*_ENCODING, *_MACHINE])
def encode(format: str, **options: Any) -> None:
    """Encode the sampled usages that have no vector yet.

    The store remembers its settings, and "" restores a default.
    """
    _run_stages(None, format, stages=["encode"], **options)


@command("xllexeme index --store store/")
@store_flag
@machine_flags
def index(format: str, **options: Any) -> None:
    """Index the vectors for `similar`."""
    _run_stages(None, format, stages=["index"], **options)


@command("xllexeme score --store store/")
@store_flag
@machine_flags
def score(format: str, **options: Any) -> None:
    """Score every word between every pair of periods."""
    _run_stages(None, format, stages=["score"], **options)


def _run_stages(archive: str | None, format: str, **options: Any) -> None:
    # Only a first run is sure to need Spark.
    store = options["store"]
    if archive and os.path.exists(archive) and not (is_remote(store) or os.path.exists(store)):
        launch_meanwhile(options.get("master"), options.get("config"), options.get("verbose", False))

    from xllexeme.pipeline.run import run as run_pipeline

    summary = run_pipeline(archive, **options)
    if format != "table":
        print_summary(summary, format)
        return
    since, words, senses = (summary.pop(key) for key in ("since", "new_words", "new_senses"))
    print_summary(summary, format)
    if since is not None:
        print()
        print(f"Since snapshot {since}:")
        digest = {"documents added": summary["added"], "new words": _first_of(words)}
        print_record(digest | {"new senses": _senses_in_words(senses)}, format)


def _senses_in_words(senses: list[dict[str, Any]]) -> str:
    """Name the significant senses that are no mere topics, and say whether there are others."""
    sure = [row for row in senses if row["q"] < SIGNIFICANT and row["flag"] != "topic"]
    named = _first_of([f"{row['word']} (sense {row['sense']})" for row in sure])
    return named if len(sure) == len(senses) else f"{named}; `emerging --since` lists less sure ones too"


def _first_of(names: list[str]) -> str:
    if len(names) > _NAMED:
        return f"{', '.join(names[:_NAMED])} and more"
    return ", ".join(names) or "none"
