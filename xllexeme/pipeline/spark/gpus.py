"""Which GPU a task is to use."""


def gpu_for(task: int, local_gpus: int) -> int | None:
    """Return the GPU that Spark assigned to the running task, or else one of this machine's for itself."""
    from pyspark import TaskContext

    context = TaskContext.get()
    assigned = context.resources().get("gpu") if context else None
    if assigned:
        address = assigned.addresses[0]
        # An address that is no number names the only GPU that the container can see.
        return int(address) if address.isdigit() else 0
    # Every process that uses a card takes memory on it, so the further tasks keep to the CPU.
    return task if task < local_gpus else None
