"""Models from the Hugging Face hub, downloaded once. Its client is slow to import, so it is imported late."""

from pathlib import Path

from xllexeme.common.errors import first_line
from xllexeme.encoder.model_files import (
    ADAPTER_SETTINGS,
    SETTINGS_PATTERNS,
    WEIGHT_PATTERNS,
    cannot_load,
    weight_files,
)


def download(name: str, revision: str | None) -> Path:
    """Return a model's folder, cached if possible: a nightly run neither needs nor follows the hub."""
    from huggingface_hub import errors, snapshot_download

    if name.startswith(("/", ".", "~")) or name.count("/") > 1:
        raise cannot_load(name, "there is no such folder")
    try:
        if cached := _cached_folder(name, revision):
            return cached
        for weights in WEIGHT_PATTERNS:
            # The weights come last, so that their presence means a whole download.
            snapshot_download(name, revision=revision, allow_patterns=list(SETTINGS_PATTERNS))
            folder = Path(snapshot_download(name, revision=revision, allow_patterns=[weights]))
            if any(folder.glob(weights)):
                break
    except (OSError, ValueError, errors.HfHubHTTPError) as error:
        raise cannot_load(name, f"the Hugging Face hub did not serve it ({first_line(error)})") from error
    return folder


def _cached_folder(name: str, revision: str | None) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    # A whole model needs its tokenizer too, and an adapter may use that of its base.
    for settings, also_needed in (("config.json", "tokenizer*"), (ADAPTER_SETTINGS, "*")):
        path = try_to_load_from_cache(name, settings, revision=revision)
        if isinstance(path, str):
            folder = Path(path).parent
            if weight_files(folder) and any(folder.glob(also_needed)):
                return folder
    return None
