"""A run's settings. Each field is a flag, a key of a settings file and an argument of `xllexeme.run`."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any

from xllexeme.archive.options import ReadOptions
from xllexeme.encoder.checkpoint import DEFAULT_MODEL
from xllexeme.errors import UserError
from xllexeme.options import option

MAX_SAMPLE = 5000
# These describe the machine and not the study, so the store does not remember them.
MACHINE = ("master", "device", "precision", "kernels")
ENCODING = ("model", "screen", "top")
CHOICES = {
    "match": ("lemma", "form", "lemma-pos"),
    "device": ("auto", "cpu", "cuda", "mps"),
    "precision": ("auto", "fp32", "bf16", "fp16"),
    "kernels": ("plain", "compiled"),
}
_RANGES = {"min_count": (1, None), "sample": (1, MAX_SAMPLE), "top": (0, None), "max_words": (0, None)}


@dataclass(frozen=True, kw_only=True)
class Settings(ReadOptions):
    language: str = option("en", "the archive's language", "CODE")
    language_field: str | None = option(None, "field that names each document's language", "FIELD")
    periods: tuple[str, ...] = option(
        (), "as 1790-1899,1950-2029 or a width such as 10y (default: a width that gives up to five)", "RANGES"
    )
    estimate_dates: str | None = option(
        None, "place undated documents with this model from `date train`", "MODEL", path=True
    )
    words: tuple[str, ...] = option((), "words or a file of them (default: the whole vocabulary)", "A,B,C")
    exclude: tuple[str, ...] = option((), "words to leave out, or a file of them", "A,B,C")
    spellings: str | None = option(None, "table of old and new spellings", "FILE", path=True)
    match: str = option("lemma", "what makes two usages the same word: lemma, form or lemma-pos", "KIND")
    pos: tuple[str, ...] = option((), "keep only these parts of speech, in files that mark them", "TAGS")
    where: tuple[str, ...] = option((), "use only documents with this metadata", "FIELD=VALUE")
    min_count: int = option(20, "usages that a word needs in a period to be scored there", "N")
    max_words: int = option(0, "keep only the N most frequent words (default: all)", "N")
    sample: int = option(200, "usages to encode for a word in a period", "N")
    seed: int = option(0, "seed of the sample and the permutations", "N")
    unit: str | None = option(None, "field that names the unit to permute (default: the work)", "FIELD")
    model: str = option(DEFAULT_MODEL, "`small`, `xl-lexeme`, a Hugging Face name or a folder", "MODEL")
    screen: str | None = option(None, "rank with this cheap model, then confirm with --model", "MODEL")
    top: int = option(0, "encode only enough to find the N most changed words", "N")
    master: str | None = option(None, "Spark master (default: all cores of this machine)", "URL")
    device: str = option("auto", "auto, cpu, cuda or mps", "DEVICE")
    precision: str = option("auto", "auto, fp32, bf16 or fp16", "TYPE")
    kernels: str = option("plain", "plain, or compiled by torch.compile, which needs a C compiler", "KIND")

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                raise UserError(
                    f"{flag(name)} must be one of {', '.join(choices)}, not {getattr(self, name)!r}"
                )
        for name, (low, high) in _RANGES.items():
            if getattr(self, name) < low or (high and getattr(self, name) > high):
                limit = f"from {low} to {high}" if high else f"at least {low}"
                raise UserError(f"{flag(name)} must be {limit}, not {getattr(self, name)}")

    def remembered(self) -> dict[str, Any]:
        """As a snapshot holds them."""
        values = {name: value for name, value in asdict(self).items() if name not in MACHINE}
        return {name: list(value) if isinstance(value, tuple) else value for name, value in values.items()}

    @classmethod
    def of(cls, remembered: Mapping[str, Any], given: Mapping[str, Any]) -> "Settings":
        """The remembered settings under those that `clean` has passed."""
        merged: dict[str, Any] = {**remembered, **given}
        merged |= {name: tuple(value) for name, value in merged.items() if isinstance(value, list)}
        return cls(**merged)


FIELDS = {field.name: field for field in fields(Settings)}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")
