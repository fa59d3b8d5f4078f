"""Finding a model's files and naming their content. Imports no torch, so a run can ask cheaply."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import xxhash

from xllexeme.common.errors import UserError, first_line
from xllexeme.encoder.cautions import TRAINING_RECORD, cautions

DEFAULT_MODEL = "small"
SHORT_NAMES = {"xl-lexeme": "pierluigic/xl-lexeme"}
DEFAULT_MAX_TOKENS = 128
PACKAGED = {"small": Path(__file__).parent.parent / "models" / "small"}
ADAPTER_SETTINGS = "adapter_config.json"
CROSS_ENCODER_HEAD = "head.safetensors"
_ADAPTER_SCALING = ("lora_alpha", "alpha_pattern", "use_rslora", "fan_in_fan_out")
_ALTERNATIVES = (
    "Give --model a folder with a copy of it, or use --model small, or another Hugging Face encoder"
)
_SETTINGS_FILES = (
    "config.json",
    ADAPTER_SETTINGS,
    "sentence_bert_config.json",
    "tokenizer*",
    "added_tokens.json",
    "special_tokens_map.json",
    "*.model",
    "vocab.*",
    "merges.txt",
)
# In the order in which transformers prefers them.
_WEIGHT_FILES = (
    "model*.safetensors*",
    "pytorch_model*.bin*",
    "adapter_model.safetensors",
    "adapter_model.bin",
)


@dataclass(frozen=True)
class Checkpoint:
    """A model on this machine's disk. If it has a `base`, it is a LoRA adapter over that model."""

    name: str
    folder: Path
    base: "Checkpoint | None" = None

    @classmethod
    def find(
        cls, model: str | os.PathLike[str], revision: str | None = None, *, allow_cross_encoder: bool = False
    ) -> "Checkpoint":
        """The packaged model, the one in a folder, or the one of that name on the hub, downloaded once."""
        name = os.fspath(model)
        if not os.path.isdir(name):
            name = SHORT_NAMES.get(name.lower(), name)
        if name in PACKAGED:
            checkpoint = cls(name, PACKAGED[name])
        else:
            checkpoint = cls(name, Path(name) if os.path.isdir(name) else _download(name, revision))
        if not checkpoint._is_complete():
            raise cannot_load(name, "it has no config.json or no weights")
        if checkpoint.is_cross_encoder and not allow_cross_encoder:
            raise UserError(f"{name} is a cross-encoder, which gives no vectors: only `evaluate` can use it")
        if not checkpoint.weight_files()[0].name.startswith("adapter"):
            return checkpoint
        adapter = checkpoint.settings(ADAPTER_SETTINGS)
        if not (base := adapter.get("base_model_name_or_path")):
            raise cannot_load(name, f"its {ADAPTER_SETTINGS} names no base model")
        if Path(base).resolve() == checkpoint.folder.resolve():
            raise cannot_load(name, "it names itself as its base model")
        return cls(name, checkpoint.folder, cls.find(base, adapter.get("revision")))

    @property
    def max_tokens(self) -> int:
        stated = self.settings("sentence_bert_config.json").get("max_seq_length")
        return stated or (self.base.max_tokens if self.base else DEFAULT_MAX_TOKENS)

    @property
    def recipe(self) -> dict[str, Any]:
        """The settings with which `xllexeme train` made it, if it did."""
        return self.settings(TRAINING_RECORD).get("recipe", {})

    @property
    def is_cross_encoder(self) -> bool:
        return (self.folder / CROSS_ENCODER_HEAD).is_file()

    def cautions(self, language: str) -> list[str]:
        """What a run in this language, given as an ISO code, should tell its user about the model."""
        return cautions(self, language)

    def fingerprint(self) -> str:
        """A hash of the weights, the tokenizer and the settings. It ignores the name and the path."""
        settings = {file for pattern in _SETTINGS_FILES for file in self.folder.glob(pattern)}
        files = sorted(file for file in settings if file.is_file() and file.name != ADAPTER_SETTINGS)
        if self.base is None:
            return _digest(files + self.weight_files())
        adapter = self.settings(ADAPTER_SETTINGS)
        scaling = json.dumps(
            [self.recipe.get("layers", 0), *map(adapter.get, _ADAPTER_SCALING)], sort_keys=True
        )
        return _digest(files + self.weight_files(), self.base.fingerprint() + scaling)

    def weights_digest(self) -> str:
        """A hash of the weights alone, by which an adapter knows its base."""
        return _digest(self.weight_files(), self.base.weights_digest() if self.base else "")

    def settings(self, name: str) -> dict[str, Any]:
        """One of the folder's JSON files, or nothing if it has none of that name."""
        try:
            return dict(json.loads((self.folder / name).read_bytes()))
        except FileNotFoundError:
            return {}
        except (TypeError, ValueError) as error:
            raise cannot_load(self.name, f"its {name} is damaged ({first_line(error)})") from error

    def weight_files(self) -> list[Path]:
        return next(filter(None, (sorted(self.folder.glob(pattern)) for pattern in _WEIGHT_FILES)), [])

    def _is_complete(self) -> bool:
        described = any((self.folder / name).is_file() for name in ("config.json", ADAPTER_SETTINGS))
        return described and bool(self.weight_files())


def cannot_load(name: str, reason: str) -> UserError:
    return UserError(f"cannot load the model {name}: {reason.rstrip('.')}. {_ALTERNATIVES}")


def _digest(files: list[Path], seed: str = "") -> str:
    digest = xxhash.xxh3_128(seed.encode())
    for file in files:
        digest.update(file.name.encode())
        with file.open("rb") as stream:
            while block := stream.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()


def _download(name: str, revision: str | None) -> Path:
    """The cached copy if there is one: a nightly run neither needs the hub nor follows its updates."""
    from huggingface_hub import errors, snapshot_download, try_to_load_from_cache

    if name.startswith(("/", ".", "~")) or name.count("/") > 1:
        raise cannot_load(name, "there is no such folder")
    try:
        for file, needed in (("config.json", "tokenizer*"), (ADAPTER_SETTINGS, "*")):
            if isinstance(config := try_to_load_from_cache(name, file, revision=revision), str):
                cached = Path(config).parent
                if Checkpoint(name, cached).weight_files() and any(cached.glob(needed)):
                    return cached
        for weights in _WEIGHT_FILES:
            # The weights come last, so that their presence means a whole download.
            snapshot_download(name, revision=revision, allow_patterns=list(_SETTINGS_FILES))
            folder = Path(snapshot_download(name, revision=revision, allow_patterns=[weights]))
            if any(folder.glob(weights)):
                break
    except (OSError, ValueError, errors.HfHubHTTPError) as error:
        raise cannot_load(name, f"the Hugging Face hub did not serve it ({first_line(error)})") from error
    return folder
