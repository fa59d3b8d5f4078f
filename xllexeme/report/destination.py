"""A folder that gets a command's files, and may get them again every night."""

import os
import shutil
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from xllexeme.common.checks import checked_location
from xllexeme.common.errors import UserError
from xllexeme.common.output_files import check_local

# This file lists what was written here before, and so may be replaced.
_RECORD = ".xllexeme-files"


def local_folder(out: str | os.PathLike[str]) -> Path:
    """Return the folder that --out names, which need not exist yet."""
    out = checked_location("--out", out)
    check_local(out)
    folder = Path(os.path.expanduser(out))
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file: give --out a folder")
    return folder


@contextmanager
def replacing(folder: Path, names: Collection[str]) -> Iterator[Path]:
    """Yield a scratch folder whose `names` then replace those in `folder`, unless they are someone else's."""
    record = folder / _RECORD
    written_before = set(record.read_text().split()) if record.exists() else set()
    for name in names:
        if name not in written_before and os.path.lexists(folder / name):
            raise UserError(f"{folder / name} was not written by xllexeme: give --out another folder")
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder) as scratch:
        yield Path(scratch)
        record.write_text("\n".join(sorted({*written_before, *names})))
        for name in names:
            if (folder / name).is_dir():
                # A folder cannot be replaced in one step. The old one goes when the scratch folder does.
                shutil.move(folder / name, Path(scratch, f"old-{name}"))
            Path(scratch, name).replace(folder / name)
