"""What the stages of one run have in common, and what each reports of its work."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import astuple, dataclass, field
from functools import cached_property
from typing import Any

from xllexeme.common.errors import UserError
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.pipeline.findings import Findings
from xllexeme.pipeline.spark.readiness import await_executors, check_cluster
from xllexeme.pipeline.spark.session import runs_here, spark_context
from xllexeme.settings import Settings
from xllexeme.store.manifest import Model
from xllexeme.store.snapshots import Snapshot


@dataclass(frozen=True)
class Work:
    """Work counts what a stage or a whole run did. The counts of several add up with `+`."""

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
    """A job is what a run was asked to do. Each stage takes it, and writes its results into `snapshot`."""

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
    findings: Findings = field(default_factory=Findings)

    @cached_property
    def spark(self) -> Any:
        """The Spark context is started on first use, so that a run with nothing to do starts none."""
        context = self.cleanup.enter_context(
            spark_context(self.settings.master, self.spark_properties, self.verbose)
        )
        if not runs_here(context):
            check_cluster(context, self.snapshot.folder)
        return context

    @property
    def slots(self) -> int:
        """The slots are the number of tasks that can run at once."""
        return await_executors(self.spark)

    @cached_property
    def checkpoints(self) -> list[Checkpoint]:
        """The first checkpoint scores every word. A second, if there is one, confirms its candidates."""
        names = filter(None, (self.settings.screen, self.settings.model))
        stored = [model.fingerprint for model in self.snapshot.manifest.models]
        return [Checkpoint.find(name).as_known_by(stored) for name in names]

    def checkpoint_of(self, model: Model) -> Checkpoint:
        """Return the checkpoint that gives a model's vectors."""
        for checkpoint in self.checkpoints:
            if checkpoint.fingerprint() == model.fingerprint:
                return checkpoint
        raise UserError(f"{model.name} is no longer the model that made the store's vectors")
