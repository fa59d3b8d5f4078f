"""What the stages of one run share."""

from collections import Counter
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.pipeline.spark import spark_context
from xllexeme.settings import Settings
from xllexeme.store.snapshots import Snapshot

STAGES = ("extract", "encode", "index", "score")


@dataclass
class Tally:
    """What a run did to the store's documents."""

    added: int = 0
    replaced: int = 0
    removed: int = 0
    # Found in the files that were read, and left out because of `forget`.
    forgotten: int = 0
    # The first and last years of the documents added to a store that had some.
    years: Counter[tuple[int, int]] = field(default_factory=Counter)


@dataclass
class Job:
    """Each stage is a function of a job, and changes its snapshot."""

    snapshot: Snapshot
    settings: Settings
    # Those under which the snapshot was made.
    earlier_settings: Settings
    cleanup: ExitStack
    archive: str = ""
    append: bool = False
    confirm: bool = False
    verbose: bool = False
    spark_properties: Mapping[str, str] = field(default_factory=dict)
    # Work done in this run.
    files_read: int = 0
    tally: Tally = field(default_factory=Tally)
    encoded: int = 0
    tokens: int = 0
    scored: int = 0
    shards_built: int = 0

    @cached_property
    def spark(self) -> Any:
        """Started on first use, so that a run with nothing to do starts none."""
        return self.cleanup.enter_context(
            spark_context(self.settings.master, self.spark_properties, self.verbose)
        )

    @property
    def slots(self) -> int:
        """How many tasks can run at once."""
        return self.spark.defaultParallelism

    @cached_property
    def checkpoints(self) -> list[Checkpoint]:
        """The model that scores every word, then the one that confirms its candidates, if there are two."""
        return [Checkpoint.find(name) for name in (self.settings.screen, self.settings.model) if name]

    def is_current(self, stage: str, inputs: int) -> bool:
        return self.snapshot.manifest.stages.get(stage) == inputs

    def finish(self, stage: str, inputs: int) -> None:
        """Record a stage's inputs, and that what was built on its earlier results is out of date."""
        stages = self.snapshot.manifest.stages
        if stage in ("extract", "encode"):
            for later in STAGES[STAGES.index(stage) + 1 :]:
                stages.pop(later, None)
        stages[stage] = inputs
