"""Returning memory to the system."""

import ctypes


def give_back_freed_memory() -> None:
    """Have glibc return the gaps between blocks that are in use. Other C libraries have no such call."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
