"""Whether torch can run on a GPU. It also counts a card that is too old, or has too old a driver."""

import json
import subprocess
import sys
import warnings
from functools import cache
from importlib.metadata import version

from xllexeme.common.errors import UserError, first_line
from xllexeme.common.progress import log


def require_card(number: int) -> None:
    """Raise a UserError with the cause, unless torch can run on this GPU."""
    fault = _fault(number)
    if fault:
        raise _unusable(fault)


@cache
def working_cards(required: bool) -> int:
    """Count this machine's GPUs. If one does not work, that is an error if they are `required`, or else 0."""
    if version("torch").endswith("+cpu"):
        return 0
    # In a process of its own, since a process that has used a card keeps memory on it until it ends.
    trial = subprocess.run([sys.executable, "-m", __name__], capture_output=True, text=True)
    if trial.returncode:
        faults = [trial.stderr.strip().rpartition("\n")[2] or "it crashed"]
    else:
        faults = json.loads(trial.stdout.splitlines()[-1])
    fault = next(filter(None, faults), None)
    if not fault:
        return len(faults)
    if required:
        raise _unusable(fault)
    log.warning("encoding on the CPU, because torch cannot use the GPU (%s)", fault)
    return 0


def _fault(number: int) -> str | None:
    import torch

    try:
        with warnings.catch_warnings(action="ignore"):
            # Only a kernel shows it: memory can be had on any card.
            torch.ones(1, device=f"cuda:{number}").add(1).item()
    except (AssertionError, RuntimeError) as error:
        return first_line(error)
    return None


def _unusable(fault: str) -> UserError:
    return UserError(
        f"torch cannot use the GPU ({fault}): install a build for this card and driver, or pass --device cpu"
    )


def _try_every_card() -> None:
    import torch

    print(json.dumps([_fault(number) for number in range(torch.cuda.device_count())]))


if __name__ == "__main__":
    _try_every_card()
