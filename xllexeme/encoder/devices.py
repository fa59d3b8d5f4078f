"""Which device to run on, and whether a GPU really works. Without a card, torch is not imported."""

import ctypes
import sys
import warnings
from functools import cache
from pathlib import Path

from xllexeme.common.errors import UserError, first_line
from xllexeme.common.progress import log

# What the driver's cuInit returns if it sees no card, or is only a stub to link against.
_NO_DEVICE = 100
_NO_CARD = (_NO_DEVICE, 34)
_OLDER_BUILD = "torch for CUDA 12.6 (from https://download.pytorch.org/whl/cu126)"
# Words of torch's error, and what helps.
_REMEDIES = {
    "too old": f"update the NVIDIA driver or install {_OLDER_BUILD}",
    "driver version is insufficient": f"update the NVIDIA driver or install {_OLDER_BUILD}",
    "no kernel image": f"install a build for this card, which for a V100 or older is {_OLDER_BUILD}",
    "not compiled with CUDA": "install a build of torch for CUDA",
    "out of memory": "free the card's memory",
}
_OTHER_REMEDY = "check the card and its driver with nvidia-smi, and CUDA_VISIBLE_DEVICES"


def device_name(name: str | None) -> str:
    """Return the named device once it is known to work, or for `auto` the GPU if there is one that works."""
    if name is None or name == "auto":
        return _automatic_device()
    if name.startswith("cuda"):
        require_card(name)
    return name


@cache
def _automatic_device() -> str:
    if not may_have_gpu():
        return "cpu"
    fault = card_fault("cuda")
    if fault:
        announce_cpu(fault)
    return "cpu" if fault else "cuda"


def may_have_gpu() -> bool:
    """Say whether there is a card, working or not, of the kind that the installed torch was built for."""
    if _driver_status() not in _NO_CARD:
        return "+cpu" not in _torch_release()
    # A build for AMD's cards also calls them `cuda`.
    return Path("/dev/kfd").exists() and "+rocm" in _torch_release()


def driver_works() -> bool:
    """Say whether NVIDIA's driver starts and sees a card."""
    return _driver_status() == 0


def _driver_status() -> int:
    try:
        driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return _NO_DEVICE
    # This takes no memory on a card.
    return driver.cuInit(0)


def _torch_release() -> str:
    from importlib.metadata import version

    return version("torch")


def card_fault(device: str) -> str | None:
    """Return why torch cannot run on a GPU, or None if it can."""
    import torch

    try:
        with warnings.catch_warnings(action="ignore"):
            # Only a kernel shows it: memory can be had on any card.
            torch.ones(1, device=device).add(1).item()
    except Exception as error:  # torch raises errors of several unrelated kinds as CUDA starts.
        return first_line(error)
    return None


def require_card(device: str) -> None:
    """Raise a UserError with the cause and the remedy, unless torch can run on this GPU."""
    fault = card_fault(device)
    if fault:
        raise unusable(fault)


def unusable(fault: str) -> UserError:
    """Return the error for a GPU that was asked for and does not work."""
    return UserError(f"{_explained(fault)}, or pass --device cpu")


def announce_cpu(fault: str) -> None:
    """Warn that the CPU takes the place of a GPU that does not work."""
    log.warning("running on the CPU, because %s", _explained(fault))


def _explained(fault: str) -> str:
    remedy = next((remedy for words, remedy in _REMEDIES.items() if words in fault), _OTHER_REMEDY)
    # Later sentences hold torch's own advice.
    cause = fault.partition(". ")[0]
    return f"torch cannot use the GPU ({cause}): {remedy}"


def free_card_memory() -> None:
    """Give back the memory that torch keeps on the cards for tensors that are gone."""
    torch = sys.modules.get("torch")
    if torch:
        torch.cuda.empty_cache()
