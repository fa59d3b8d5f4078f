"""What the stages of one run share, and what each reports of its work."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import astuple, dataclass, field
from functools import cached_property
from typing import Any

from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.pipeline.spark.session import spark_context
from xllexeme.settings import Settings
from xllexeme.store.snapshots import Snapshot


@dataclass(frozen=True)
class Work:
    """What a stage or a whole run did. Works add up."""

    files_read: int = 0
    added: int = 0
    replaced: int = 0
    removed: int = 0
    # The documents that were found in the files read, and left out because of `forget`.
    forgotten: int = 0
    encoded: int = 0
    tokens: int = 0
    scored: int = 0
    shards_built: int = 0

    def __add__(self, other: "Work") -> "Work":
        return Work(*map(sum, zip(astuple(self), astuple(other), strict=True)))


@dataclass(frozen=True)
class Job:
    """What a run was asked to do. Each stage is a function of it, and writes its results into `snapshot`."""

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

    @cached_property
    def spark(self) -> Any:
        """The Spark context. It is started on first use, so that a run with nothing to do starts none."""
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
