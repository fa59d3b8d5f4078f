"""Output files and folders that appear whole."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from xllexeme.common.checks import check_no_credentials
from xllexeme.common.errors import UserError


def check_local(out: str | os.PathLike[str]) -> None:
    """Refuse a URI, of which pathlib would make a folder named `s3:`."""
    check_no_credentials(out)
    if re.match(r"[A-Za-z][A-Za-z0-9+.-]+:/", os.fspath(out)):
        raise UserError(f"--out must be on this machine, not {out}")


def check_unused(out: Path) -> None:
    """Refuse a place that holds anything."""
    check_local(out)
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise UserError(f"{out} is not an empty folder, and nothing is overwritten: choose another --out")


@contextmanager
def new_folder(out: Path) -> Iterator[Path]:
    """Yield a folder to write in, which becomes `out` if all goes well."""
    check_unused(out)
    out = out.resolve()
    partial = out.with_name(f"{out.name}.{os.getpid()}.partial")
    partial.mkdir(parents=True)
    try:
        yield partial
        partial.rename(out)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


@contextmanager
def written_whole(out: Path) -> Iterator[Path]:
    """Yield a path to write, which becomes `out` only if all goes well."""
    check_local(out)
    out.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=out.parent, prefix=".partial-") as folder:
        partial = Path(folder, out.name)
        yield partial
        partial.replace(out)
