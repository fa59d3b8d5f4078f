"""Finding a model's files and naming their content. Imports no torch, so a run can ask cheaply."""

import json
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from xllexeme.common.errors import UserError, first_line
from xllexeme.encoder.cautions import Lineage, cautions
from xllexeme.encoder.digests import digest_of
from xllexeme.encoder.hub import download
from xllexeme.encoder.model_files import (
    ADAPTER_SETTINGS,
    CROSS_ENCODER_HEAD,
    SETTINGS_PATTERNS,
    STUDENT_SETTINGS,
    TRAINING_RECORD,
    cannot_load,
    possible_gaps,
    weight_files,
)

DEFAULT_MODEL = "small"
SHORT_NAMES = {"xl-lexeme": "pierluigic/xl-lexeme"}
DEFAULT_MAX_TOKENS = 128
PACKAGED = {name: Path(__file__).parent.parent / "models" / name for name in ("fast", "small")}
_ADAPTER_SCALING = ("lora_alpha", "alpha_pattern", "use_rslora", "fan_in_fan_out")


@dataclass(frozen=True)
class Checkpoint:
    """A checkpoint is a model on local disk.

    If it has a `base`, it is a LoRA adapter over that model, or a student that reads its embeddings.
    """

    name: str
    folder: Path
    base: "Checkpoint | None" = None
    # Files of the folder that count as absent: see `as_known_by`.
    ignored: frozenset[str] = frozenset()

    def __fspath__(self) -> str:
        return os.fspath(self.folder)

    @classmethod
    def find(
        cls, model: str | os.PathLike[str], revision: str | None = None, *, allow_cross_encoder: bool = False
    ) -> "Checkpoint":
        """Return the packaged model, the one in a folder, or the hub's of that name, downloaded once."""
        if isinstance(model, cls):
            return model
        name = os.fspath(model)
        if not os.path.isdir(name):
            name = SHORT_NAMES.get(name.lower(), name)
        if name in PACKAGED:
            folder = PACKAGED[name]
        elif os.path.isdir(name):
            folder = Path(name)
        else:
            folder = download(name, revision)
        checkpoint = cls(name, folder)
        if not checkpoint._is_complete():
            raise cannot_load(name, "it has no config.json or no weights")
        if checkpoint.is_cross_encoder and not allow_cross_encoder:
            raise UserError(f"{name} is a cross-encoder, which gives no vectors: only `evaluate` can use it")
        if not checkpoint.weight_files()[0].name.startswith(("adapter", "student")):
            return checkpoint
        settings_file = STUDENT_SETTINGS if checkpoint.is_student else ADAPTER_SETTINGS
        settings = checkpoint.settings(settings_file)
        base = settings.get("base_model_name_or_path")
        if not base:
            raise cannot_load(name, f"its {settings_file} names no base model")
        if Path(base).resolve() == folder.resolve():
            raise cannot_load(name, "it names itself as its base model")
        return cls(name, folder, cls.find(base, settings.get("revision")))

    @property
    def root(self) -> "Checkpoint":
        """The whole model on which it rests, or itself."""
        return self.base.root if self.base else self

    @property
    def is_student(self) -> bool:
        """A student has layers of its own, and takes only the tokenizer and the embeddings from its base."""
        return (self.folder / STUDENT_SETTINGS).is_file()

    @property
    def max_tokens(self) -> int:
        """The length of the model's input, as it or its base states it, or else the default."""
        stated = self.settings("sentence_bert_config.json").get("max_seq_length")
        return stated or (self.base.max_tokens if self.base else DEFAULT_MAX_TOKENS)

    @property
    def recipe(self) -> dict[str, Any]:
        """The settings with which `xllexeme train` made it, if it did."""
        return self.settings(TRAINING_RECORD).get("recipe", {})

    @property
    def is_cross_encoder(self) -> bool:
        """The model is a cross-encoder if it has a head that scores pairs of usages."""
        return (self.folder / CROSS_ENCODER_HEAD).is_file()

    def holds_in(self, precision: str) -> bool:
        """Say whether its word rankings were shown to survive this precision."""
        return bool(self.settings("precision.json").get(precision))

    def check_base(self) -> None:
        """Refuse a base whose weights are not those on which it was trained."""
        trained_over = self.settings(TRAINING_RECORD).get("base_weights")
        if self.base and trained_over and trained_over != self.base.weights_digest():
            raise cannot_load(self.name, f"its base model {self.base.name} has changed since it was trained")

    @contextmanager
    def loading(self) -> Iterator[None]:
        """Turn whatever goes wrong with its files into an error that names the model."""
        try:
            yield
        except UserError:
            raise
        except Exception as error:  # Each file format's library raises errors of its own.
            raise cannot_load(self.name, first_line(error)) from error

    def cautions(self, language: str) -> list[str]:
        """Return what a run in this language, given as an ISO code, should tell its user about the model."""
        root = self
        folders = [self.folder]
        while root.base:
            root = root.base
            folders.append(root.folder)
        return cautions(
            Lineage(self.name, folders, root.name, partial(root.settings, "config.json")), language
        )

    def fingerprint(self) -> str:
        """Return a hash of the weights, tokenizer and settings. It ignores the name and the path."""
        return self._fingerprint

    def as_known_by(self, fingerprints: Collection[str]) -> "Checkpoint":
        """Return the model as it was under one of these fingerprints, or else as it is.

        A store may have been made from a cached copy that lacked files. It keeps its vectors, and gets its
        new ones from the same files.
        """
        if not fingerprints:
            return self
        return next((copy for copy in self.partial_copies() if copy.fingerprint() in fingerprints), self)

    def partial_copies(self) -> Iterator["Checkpoint"]:
        """Yield the model, and then every part of it that the hub's cache may have held."""
        is_from_hub = self.name not in PACKAGED and not os.path.isdir(self.name)
        for base in self.base.partial_copies() if self.base else [None]:
            for gaps in possible_gaps(self.folder) if is_from_hub else [self.ignored]:
                copy = replace(self, base=base, ignored=gaps)
                # This one keeps its fingerprint, so that the weights are read only once.
                yield self if copy == self else copy

    @cached_property
    def _fingerprint(self) -> str:
        settings = {file for pattern in SETTINGS_PATTERNS for file in self.folder.glob(pattern)}
        files = [file for file in self.files() if file in settings and file.name != ADAPTER_SETTINGS]
        if self.base is None:
            return digest_of(files + self.weight_files())
        adapter = self.settings(ADAPTER_SETTINGS)
        scaling = json.dumps(
            [self.recipe.get("layers", 0), *map(adapter.get, _ADAPTER_SCALING)], sort_keys=True
        )
        return digest_of(files + self.weight_files(), self.base.fingerprint() + scaling)

    def weights_digest(self) -> str:
        """Return a hash of the weights alone, by which an adapter knows its base."""
        return digest_of(self.weight_files(), self.base.weights_digest() if self.base else "")

    def settings(self, name: str) -> dict[str, Any]:
        """Return one of the folder's JSON files, or nothing if it has none of that name."""
        if name in self.ignored:
            return {}
        try:
            return dict(json.loads((self.folder / name).read_bytes()))
        except FileNotFoundError:
            return {}
        except (TypeError, ValueError) as error:
            raise cannot_load(self.name, f"its {name} is damaged ({first_line(error)})") from error

    def files(self) -> list[Path]:
        """Return the files in its own folder."""
        return sorted(
            file for file in self.folder.iterdir() if file.is_file() and file.name not in self.ignored
        )

    def weight_files(self) -> list[Path]:
        """Return the files of its weights. For an adapter, those of its base are not among them."""
        return weight_files(self.folder, self.ignored)

    def _is_complete(self) -> bool:
        descriptions = ("config.json", ADAPTER_SETTINGS, STUDENT_SETTINGS)
        return any((self.folder / name).is_file() for name in descriptions) and bool(self.weight_files())
