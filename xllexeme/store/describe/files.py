"""The files of schemas/."""

import json
from pathlib import Path

from xllexeme.common.schemas import LAYOUTS
from xllexeme.store.describe.readme import readme
from xllexeme.store.describe.snapshot import SNAPSHOT_SCHEMA
from xllexeme.store.describe.tables import describe_table


def descriptions() -> dict[str, str]:
    """Return the text that each file should have, by its path within the folder."""
    files = {"README.md": readme(), "snapshot.schema.json": _as_text(SNAPSHOT_SCHEMA)}
    for name in LAYOUTS:
        files[f"tables/{name}.json"] = _as_text(describe_table(name))
    return files


def write_descriptions(folder: Path) -> None:
    """Write all of them, over any that are there."""
    for name, text in descriptions().items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def _as_text(content: object) -> str:
    return json.dumps(content, ensure_ascii=False, indent=2) + "\n"
