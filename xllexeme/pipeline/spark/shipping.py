"""Sending folders to the executors, which unpack them beside their tasks."""

import os
import tarfile
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parents[2]


def ship(context: Any, name: str, root: Path, files: Iterable[Path]) -> None:
    """Give executors the folder `SparkFiles.get(name)` with these files of `root`, unless they have it."""
    if any(archive.endswith(f"#{name}") for archive in context.listArchives):
        return
    bundle = os.path.join(tempfile.mkdtemp(dir=context._temp_dir), f"{name}.tar")
    with tarfile.open(bundle, "w", dereference=True) as archive:
        for file in files:
            archive.add(file, file.relative_to(root))
    context.addArchive(f"{bundle}#{name}")


def ship_package(context: Any) -> None:
    """Send this package along with the job. Executors then need only its libraries installed.

    It lands on their import path as a folder, since the packaged model could not be loaded from a zip.
    """
    files = (file for file in _PACKAGE.rglob("*") if file.is_file() and "__pycache__" not in file.parts)
    ship(context, _PACKAGE.name, _PACKAGE, files)
