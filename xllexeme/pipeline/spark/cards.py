"""How many of this machine's GPUs work. torch also counts a card that is too old, or has too old a driver."""

import json
import subprocess
import sys
from functools import cache

from xllexeme.encoder.devices import announce_cpu, card_fault, may_have_gpu, unusable


@cache
def working_cards(required: bool) -> int:
    """Count this machine's GPUs. If one does not work, that is an error if they are `required`, or else 0."""
    if not required and not may_have_gpu():
        return 0
    # In a process of its own, since a process that has used a card keeps memory on it until it ends.
    trial = subprocess.run([sys.executable, "-m", __name__], capture_output=True, text=True)
    if trial.returncode:
        faults = [trial.stderr.strip().rpartition("\n")[2] or "it crashed"]
    else:
        faults = json.loads(trial.stdout.splitlines()[-1])
    fault = next(filter(None, faults), None)
    if not fault:
        _try_faiss()
        return len(faults)
    if required:
        raise unusable(fault)
    announce_cpu(fault)
    return 0


def _try_faiss() -> None:
    """Have a fault of faiss-gpu announced by the driver, since nobody sees a task's warnings."""
    from xllexeme.store.index.cards import can_use, gpu_count

    if gpu_count():
        can_use(0)


def _try_every_card() -> None:
    import torch

    # Under a broken driver torch counts no card, and only a try tells why.
    count = max(torch.cuda.device_count(), 1)
    print(json.dumps([card_fault(f"cuda:{number}") for number in range(count)]))


if __name__ == "__main__":
    _try_every_card()
