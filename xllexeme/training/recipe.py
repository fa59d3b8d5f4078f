"""How to train. Each field is a flag and a key of a recipe file; the defaults are XL-LEXEME's."""

import math
from dataclasses import dataclass, replace

from xllexeme.common.errors import UserError
from xllexeme.common.options import flag, option

MARKED, ONE_PASS, CROSS_ENCODER = KINDS = ("marked", "one-pass", "cross-encoder")
_CHOICES = {"kind": KINDS, "keep": ("best", "last")}
_SHARES = ("development_share", "warmup", "misspell", "plant")
_POSITIVE = ("learning_rate", "margin", "batch_size", "epochs", "clip")
_NOT_NEGATIVE = ("layers", "lora_rank", "weight_decay", "max_steps", "sense_batches", "save_minutes")
_FEWEST_TOKENS = 16


@dataclass(frozen=True, kw_only=True)
class Recipe:
    data: tuple[str, ...] = option((), "annotated files or folders to train on", "PATHS")
    development: tuple[str, ...] = option((), "pairs to split between training and tuning", "PATHS")
    development_share: float = option(0.75, "share of the development pairs added to training", "X")
    data_folder: str | None = option(None, "where relative data paths start", "DIR", path=True)
    kind: str = option(MARKED, ", ".join(KINDS), "KIND")
    base: str = option("FacebookAI/xlm-roberta-large", "model or earlier checkpoint to start from", "MODEL")
    layers: int = option(0, "keep only the base's first N layers (default: all)", "N")
    lora_rank: int = option(0, "train a LoRA adapter of this rank (default: all weights)", "N")
    max_tokens: int | None = option(None, "length of an input (default: 128; cross-encoder 256)", "N")
    train_tokens: int | None = option(None, "a shorter length while training, which is faster", "N")
    margin: float = option(0.5, "cosine distance out to which different meanings are pushed", "X")
    learning_rate: float = option(1e-5, "AdamW's peak learning rate", "X")
    weight_decay: float | None = option(None, "default: 0; cross-encoder 0.01", "X")
    warmup: float = option(0.1, "share of the steps over which the rate rises; it then falls to 0", "X")
    clip: float = option(1.0, "largest norm of a gradient", "X")
    dropout: bool = option(True, "use the base's dropout")
    misspell: float = option(0.0, "share of target words given a spelling error", "X")
    plant: float = option(0.0, "pairs with a made-up new sense to add, as a share of the training pairs", "X")
    batch_size: int = option(16, "pairs in a step", "N")
    sense_batches: int | None = option(None, "steps an epoch from SemCor (default: about one pass)", "N")
    epochs: int = option(10, "passes over the data", "N")
    max_steps: int = option(0, "train for no more than N steps", "N")
    keep: str = option("best", "the epoch to save: best on the tuning pairs, or last", "WHICH")
    search: bool = option(False, "try every searched learning rate and weight decay, and keep the best")
    search_learning_rates: tuple[str, ...] = option(
        ("1e-6", "2e-6", "5e-6", "1e-5", "2e-5"), "learning rates for --search", "X,Y"
    )
    search_weight_decays: tuple[str, ...] = option(("0", "0.01"), "weight decays for --search", "X,Y")
    seed: int = option(0, "seed of the split, the batches and new weights", "N")
    device: str = option("auto", "auto, cpu, cuda or mps", "DEVICE")
    precision: str = option("auto", "fp32, or mixed bf16 or fp16 (auto: mixed on a GPU)", "TYPE")
    save_minutes: float = option(10.0, "minutes between the saves from which a run resumes", "X")

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            self._require(name, getattr(self, name) in choices, f"one of {', '.join(choices)}")
        for name in _SHARES:
            self._require(name, 0 <= getattr(self, name) <= 1, "from 0 to 1")
        for name in _POSITIVE:
            self._require(name, 0 < getattr(self, name) < math.inf, "above 0")
        for name in _NOT_NEGATIVE:
            self._require(name, 0 <= (getattr(self, name) or 0) < math.inf, "at least 0")
        for name in ("max_tokens", "train_tokens"):
            length = getattr(self, name)
            self._require(name, length is None or length >= _FEWEST_TOKENS, f"at least {_FEWEST_TOKENS}")
        if not self.data and not self.development:
            raise UserError("there is nothing to train on: name annotated files, or a recipe with --config")
        if self.search and not self.development:
            raise UserError("--search chooses on tuning pairs: name some with --development")

    @property
    def input_tokens(self) -> int:
        return self.max_tokens or (256 if self.kind == CROSS_ENCODER else 128)

    def trials(self) -> list["Recipe"]:
        """The runs to make, each with its learning rate and weight decay filled in."""
        usual_decay = 0.01 if self.kind == CROSS_ENCODER else 0.0
        if not self.search:
            return [replace(self, weight_decay=usual_decay) if self.weight_decay is None else self]
        return [
            replace(self, learning_rate=rate, weight_decay=decay)
            for rate in self._numbers("search_learning_rates")
            for decay in self._numbers("search_weight_decays")
        ]

    def _numbers(self, name: str) -> list[float]:
        try:
            numbers = [float(number) for number in getattr(self, name)]
        except ValueError:
            numbers = []
        self._require(name, bool(numbers), "a list of numbers")
        return numbers

    def _require(self, name: str, holds: bool, what: str) -> None:
        if not holds:
            raise UserError(f"{flag(name)} must be {what}, not {getattr(self, name)!r}")
