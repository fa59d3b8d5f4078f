"""Making sure that a cluster can work on a store, before any stage counts on it."""

import os
from typing import Any

from xllexeme.common.errors import UserError
from xllexeme.pipeline.spark.resources import count_slots, let_executors_settle
from xllexeme.pipeline.spark.tasks import collect, spread
from xllexeme.store.folder import MARKER, Folder


class UnsharedStoreError(UserError):
    """The error for a store that is on the driver's own disk."""


def await_executors(context: Any) -> int:
    """Return the number of slots, once there is one."""
    while not (slots := count_slots(context)):
        # Under dynamic allocation only a waiting task brings an executor.
        collect("waiting for executors", context.parallelize([0], 1))
        let_executors_settle(context)
    return slots


def check_cluster(context: Any, folder: Folder) -> None:
    """Wait for the executors, and raise an UnsharedStoreError unless they see the store."""
    let_executors_settle(context)
    tasks = spread(context, range(await_executors(context)))
    if not all(collect("reaching the store", tasks.map(lambda _: _is_seen(folder)))):
        raise UnsharedStoreError(
            f"the executors cannot see {folder.location}: give --store a shared folder or an s3:// location"
        )


def _is_seen(folder: Folder) -> bool:
    # An object store's refusal is left to be raised, since it names its cause.
    return folder.is_store() if folder.remote else os.path.isfile(folder.uri(MARKER))
