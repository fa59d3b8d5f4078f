"""The site's data is in script files, since a page opened from disk may not fetch."""

import json
from pathlib import Path
from typing import Any


def write_data(assets: Path, name: str, content: Any) -> None:
    """Write plain data as one string of ASCII, which a browser parses faster than code and can never run."""
    text = json.dumps(_rounded(content), separators=(",", ":"), ensure_ascii=False, allow_nan=False)
    (assets / f"{name}.js").write_text(f"receive({json.dumps(name)},{json.dumps(text)});\n", "ascii")


def _rounded(content: Any) -> Any:
    """Keep four significant digits of every number that is not whole."""
    if isinstance(content, float):
        return float(f"{content:.4g}")
    if isinstance(content, dict):
        return {name: _rounded(value) for name, value in content.items()}
    if isinstance(content, list | tuple):
        return [_rounded(value) for value in content]
    return content
